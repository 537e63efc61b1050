<config><object id="1"><volume firstid="3" lastid="3"><metadata key="volume_type" value="SupportBlocker"/></volume></object>
<object id="2"><part id="1" subtype="modifier_part"/></object></config>
