-- What a scene's script sees, built on the functions of host.h. Returns the entries that the host calls.

local host = ...
local entries = {}
local globals, rawget, pairs, ipairs, type, tostring = _G, rawget, pairs, ipairs, type, tostring
local most_formulas = 100

-- Bodies. Each has one handle, {id, name}, so that handles can be compared and used as keys.

---@class Body
local Body = { __metatable = "body" }
local body_methods, handles, handle_count, sweep_at = {}, {}, 0, 1000

---@param id integer?
---@return Body?
local function handle(id)
    if not id or handles[id] then return id and handles[id] end
    if handle_count >= sweep_at then
        for known in pairs(handles) do
            if not host.get(known, "exists") then handles[known], handle_count = nil, handle_count - 1 end
        end
        sweep_at = 2 * handle_count + 1000
    end
    handles[id], handle_count = setmetatable({ id, host.get(id, "name") }, Body), handle_count + 1
    return handles[id]
end

---@param ids integer[]
---@return Body[]
local function handles_of(ids)
    for k, id in ipairs(ids) do ids[k] = handle(id) end
    return ids
end

function Body.__index(b, key)
    if key == "name" and not host.get(b[1], "exists") then return b[2] end
    return body_methods[key] or host.get(b[1], key)
end
function Body.__newindex(b, key, value) host.set(b[1], key, value) end
function Body.__tostring(b) return b.name end

---@param b Body|string
---@return string
local function name_of(b)
    if getmetatable(b) == "body" then return b.name end
    return type(b) == "string" and b or error("expected a body or its name, but got " .. type(b))
end

---@param b Body
---@return integer
local function id_of(b)
    return getmetatable(b) == "body" and b[1] or error("call a body's functions with a colon, as in ball:remove()")
end

function body_methods.remove(b) host.remove(id_of(b)) end
function body_methods.apply_force(b, force, point) host.apply_force(id_of(b), force, nil, point) end
function body_methods.apply_torque(b, torque) host.apply_force(id_of(b), nil, torque) end
function body_methods.apply_impulse(b, impulse, point) host.apply_impulse(id_of(b), impulse, point) end
function body_methods.touching(b) return handles_of(host.touching(id_of(b))) end
function body_methods.forces(b) return host.forces_on(host.get(id_of(b), "name")) end
function body_methods.to_world(b, point) return host.to_world(id_of(b), point) end

function body_methods.clone(b, changes)
    local copy = handle(host.clone(id_of(b)))
    for key, value in pairs(changes or {}) do copy[key] = value end
    return copy
end

---@param name string
---@return Body?
function body(name) return handle(host.find(name_of(name))) end

---@param prefix string?
---@return Body[]
function bodies(prefix) return handles_of(host.list(prefix or "")) end

-- Tables with the scene file's keys go to the scene file's reader, so both take the same things.

---@return string
local function toml(value, depth)
    local kind = getmetatable(value) == "body" and "string" or type(value)
    if kind == "string" then
        return '"' .. tostring(value):gsub('[%c"\\]', function(c) return ("\\u%04x"):format(c:byte()) end) .. '"'
    elseif kind == "boolean" or math.type(value) == "integer" then
        return tostring(value)
    elseif kind == "number" then
        return ("%.17e"):format(value)
    elseif kind ~= "table" or depth > 4 then
        error("a " .. kind .. " cannot be given here")
    end
    local items = {}
    if #value > 0 or next(value) == nil and depth > 0 then
        for k, item in ipairs(value) do items[k] = toml(item, depth + 1) end
        return "[" .. table.concat(items, ", ") .. "]"
    elseif value.x and value.y and value.z then
        return toml({ value.x, value.y, value.z }, depth)
    end
    for key, item in pairs(value) do items[#items + 1] = toml(tostring(key), depth) .. " = " .. toml(item, depth + 1) end
    return depth == 0 and table.concat(items, "\n") or "{" .. table.concat(items, ", ") .. "}"
end

---@param keys table
---@return string
local function table_text(keys)
    if type(keys) ~= "table" or #keys > 0 then error("expected a table of keys and values") end
    return toml(keys, 0)
end

local formulas, formula_count = {}, 0

---@param keys table
---@return Body first
---@return Body[] all
function spawn(keys)
    local text = table_text(keys)
    -- A bake is held outside the script's own memory, so their number is limited as well.
    local solid = (keys.formula or keys.vertices) and
        toml({ keys.formula or keys.vertices, keys.bounds or keys.triangles, keys.parameters }, 1)
    if solid and not formulas[solid] then
        if formula_count == most_formulas then error("a script may make " .. most_formulas .. " different solids") end
        formulas[solid], formula_count = true, formula_count + 1
    end
    local made = handles_of(host.spawn(text))
    return made[1], made
end

function set_pair(a, b, coefficients)
    local keys = { between = { name_of(a), name_of(b) } }
    for key, value in pairs(coefficients or {}) do keys[key] = value end
    host.set_pair(table_text(keys))
end

function watch(keys) host.watch(table_text(keys)) end

-- The world, joints and tracks.

--- An object whose fields are read and written by the host.
---@param name string
---@param get fun(name: string, key: string): any
---@param set fun(name: string, key: string, value: any)
---@param methods table<string, function>
local function proxy(name, get, set, methods)
    return setmetatable({}, {
        __index = function(_, key) return key == "name" and name or methods[key] or get(name, key) end,
        __newindex = function(_, key, value) set(name, key, value) end,
        __tostring = function() return name end,
    })
end

local parameters = setmetatable({}, {
    __index = function(_, name) return host.get_parameter(name) end,
    __newindex = function(_, name, value) host.set_parameter(name, value) end,
})

local function get_world(name, key) return key == "fluids" and host.get_fluids() or host.get_world(name, key) end

local function set_world(name, key, value)
    if key == "fluids" then return host.set_fluids(table_text({ fluid = value or {} })) end
    host.set_world(name, key, value)
end

world = proxy("world", get_world, set_world, { parameters = parameters })
reading = host.reading

local force_methods = { remove = function(f) host.remove_force(f.name) end }

local function set_force(name, key, value)
    local keys = { body = host.get_force(name, "body") }
    keys[key] = value
    host.set_force(name, key, table_text(keys))
end

function applied_force(name) return host.has_force(name) and proxy(name, host.get_force, set_force, force_methods) or nil end
function add_force(keys) return applied_force(host.add_force(table_text(keys))) end

local joint_methods = { remove = function(j) host.remove_joint(j.name) end }
function joint(name) return host.has_joint(name) and proxy(name, host.get_joint, host.set_joint, joint_methods) or nil end
local find_joint = joint
function add_joint(keys) return joint(host.add_joint(table_text(keys))) end

local track_methods = {}
function track_methods.play(t, range) host.play_track(t.name, 1, range) end
function track_methods.play_backward(t, range) host.play_track(t.name, -1, range) end
function track_methods.pause(t) t.playing = false end
function track_methods.go_to(t, time) t.time = time end
function track(name) return host.has_track(name) and proxy(name, host.get_track, host.set_track, track_methods) or nil end

-- Questions, devices and text.

input, rumble = host.input, host.rumble

function cast_ray(origin, direction, limit, ignored)
    local hit = host.cast_ray(origin, direction, limit, ignored and name_of(ignored))
    if hit then hit.body = body(hit.body) end
    return hit
end

function risk(a, b, horizon) return host.risk(name_of(a), name_of(b), horizon) end

local function show(...)
    local texts = table.pack(...)
    for k = 1, texts.n do texts[k] = tostring(texts[k]) end
    host.print(table.concat(texts, "  "))
end
print, entries.show = show, show

-- Timers.

local timers = {}
local Timer = { __index = { cancel = function(timer) timer.done = true end } }

local function start_timer(seconds, action, period)
    if type(seconds) ~= "number" or type(action) ~= "function" then error("expected seconds and a function") end
    if period and not (period > 0) then error("the period must be greater than zero") end
    local timer = setmetatable({ due = host.get_world("", "time") + seconds, action = action, period = period }, Timer)
    timers[#timers + 1] = timer
    return timer
end

function after(seconds, action) return start_timer(seconds, action) end
function every(seconds, action) return start_timer(seconds, action, seconds) end

---@param time number
local function run_timers(time)
    local due, waiting = {}, {}
    for _, timer in ipairs(timers) do
        if not timer.done then
            waiting[#waiting + 1] = timer
            if timer.due <= time then due[#due + 1] = timer end
        end
    end
    timers = waiting
    table.sort(due, function(a, b) return a.due < b.due end)
    for _, timer in ipairs(due) do
        while not timer.done and timer.due <= time do
            timer.due, timer.done = timer.due + (timer.period or 0), not timer.period
            timer.action(timer)
        end
    end
end

-- Handlers.

local pair_handlers, has_pair_handlers = {}, false

---@param action fun(a: Body, b: Body, impact: table)?
function on_pair(a, b, action)
    pair_handlers[name_of(b) .. "\n" .. name_of(a)] = nil
    pair_handlers[name_of(a) .. "\n" .. name_of(b)], has_pair_handlers = action, true
end

local function call_handler(name, ...)
    local handler = rawget(globals, name)
    if handler ~= nil and type(handler) ~= "function" then error(name .. " must be a function") end
    if handler then handler(...) end
end

local function call_pair_handler(a, b, impact)
    local forward, backward = pair_handlers[a .. "\n" .. b], pair_handlers[b .. "\n" .. a]
    if forward then
        forward(body(a), body(b), impact)
    elseif backward then
        impact.normal = -impact.normal
        backward(body(b), body(a), impact)
    end
end

--- Bodies that an earlier handler has removed get no more events.
---@param kind string
---@param a string
---@param b string?
function entries.event(kind, a, b, details)
    if kind == "break" then return find_joint(details) and call_handler("on_break", find_joint(details)) end
    local function both_exist() return host.find(a) and (not b or host.find(b)) end
    if both_exist() then call_handler("on_" .. kind, handle(host.find(a)), b and handle(host.find(b)), details) end
    if kind == "impact" and has_pair_handlers and both_exist() then call_pair_handler(a, b, details) end
end

function entries.start() call_handler("on_start") end

function entries.step(time, step)
    -- A sum of periods may miss its tick by a rounding error.
    if timers[1] then run_timers(time + 1e-6 * step) end
    call_handler("on_step", time, step)
end

function entries.binding(name, amount)
    if type(rawget(globals, name)) ~= "function" then error("a binding calls '" .. name .. "', which is not a function") end
    call_handler(name, amount)
end

---@return boolean ... Whether anything listens to each kind of event, in the order of EventKind.
function entries.listeners()
    local function has(name) return rawget(globals, name) ~= nil end
    return has("on_impact") or has_pair_handlers, has("on_exit"), has("on_enter"), has("on_leave"), has("on_risk"),
        has("on_break")
end

return entries
