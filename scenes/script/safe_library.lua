-- Makes the standard library safe to offer to a shared scene. Whatever could run long inside C, where no hook can stop
-- it, is charged for first or written again here, and whatever could differ between runs is pinned down.

local host = ...
local checked, charge, search = host.checked, host.charge, host.search
local error, rawget, select, type, tointeger = error, rawget, select, type, math.tointeger
local concat, pack, unpack = table.concat, table.pack, table.unpack
local byte, sub = string.byte, string.sub

dofile, loadfile, load, collectgarbage, warn, string.dump = nil, nil, nil, nil, nil, nil

---@param value any
---@return integer
local function integer(value)
    return tointeger(value) or error("expected a whole number, but got " .. type(value))
end

-- Errors. A spent budget cannot be caught.

local raw_pcall, raw_xpcall = pcall, xpcall
local create, resume, close = coroutine.create, coroutine.resume, coroutine.close

function pcall(...) return checked(raw_pcall(...)) end
function coroutine.resume(...) return checked(resume(...)) end

-- A coroutine that a budget has killed is left with hooks off, so its __close handlers must never run.
local status = coroutine.status
function coroutine.close(thread) return status(thread) == "dead" or checked(close(thread)) end

-- After an error in a hook, Lua calls the message handler with hooks off. So the check must come before it.
function xpcall(work, handler, ...)
    return checked(raw_xpcall(work, function(message)
        if not raw_pcall(charge, 0) then return message end
        return handler(message)
    end, ...))
end

function coroutine.wrap(work)
    local thread = create(work)
    local function results(ok, ...)
        if not ok then error((...), 0) end
        return ...
    end
    return function(...) return results(checked(resume(thread, ...))) end
end

-- Finalisers run with hooks off, and weak tables would show when the collector ran.
local raw_setmetatable = setmetatable
function setmetatable(object, metatable)
    if type(metatable) == "table" and (rawget(metatable, "__gc") ~= nil or rawget(metatable, "__mode") ~= nil) then
        error("__gc and __mode are not available")
    end
    return raw_setmetatable(object, metatable)
end

-- Order and identity.

-- The host finds the next key by looking at them all. A walk that goes on for more than a few steps therefore sorts
-- the keys once, and follows that list. The latest walks are kept, each known by its table and the key it has reached.
local scan, rawequal = host.next, rawequal
local walks, most_walks, steps_before_sorting = {}, 8, 8

local function take_walk(object, key)
    for k = #walks, 1, -1 do
        local walk = walks[k]
        if rawequal(walk.object, object) and rawequal(walk.key, key) then
            for later = k, #walks do walks[later] = walks[later + 1] end
            return walk
        end
    end
    if #walks == most_walks then take_walk(walks[1].object, walks[1].key) end
    return { object = object, steps = 0 }
end

function next(object, key)
    if key == nil then return scan(object) end
    local walk, value = take_walk(object, key), nil
    local keys = walk.keys
    while keys and value == nil and walk.position < #keys do
        walk.position = walk.position + 1
        value = rawget(object, keys[walk.position])
    end
    if value ~= nil then
        key = keys[walk.position]
    else
        key, value = scan(object, key)
        if key == nil then return nil end
        walk.keys, walk.steps = nil, walk.steps + 1
        if walk.steps % steps_before_sorting == 0 then
            walk.keys, walk.position = host.sorted_keys(object), 1
            while not rawequal(walk.keys[walk.position], key) do walk.position = walk.position + 1 end
        end
    end
    walk.key, walks[#walks + 1] = key, walk
    return key, value
end

function pairs(object)
    local custom = host.raw_metafield(object, "__pairs")
    if custom then return custom(object) end
    if type(object) ~= "table" then error("pairs needs a table, but got " .. type(object)) end
    local keys, position = host.sorted_keys(object), 0
    return function()
        while position < #keys do
            position = position + 1
            local value = rawget(object, keys[position])
            if value ~= nil then return keys[position], value end
        end
    end, object, nil
end

local has_address = { table = true, ["function"] = true, thread = true }
local raw_tostring = tostring
local function text_of(value)
    if has_address[type(value)] and not host.raw_metafield(value, "__tostring") then return type(value) end
    return raw_tostring(value)
end
tostring = text_of

local randomseed = math.randomseed
function math.randomseed(first, second) randomseed(first or error("math.randomseed needs a number"), second or 0) end

-- Tables.

function table.insert(list, ...)
    local count, last = select("#", ...), #list + 1
    if count == 1 then list[last] = ... return end
    if count ~= 2 then error("wrong number of arguments to 'insert'") end
    local position, value = ...
    if integer(position) < 1 or position > last then error("bad argument #2 to 'insert' (position out of bounds)") end
    for k = last, position + 1, -1 do list[k] = list[k - 1] end
    list[position] = value
end

function table.remove(list, position)
    local last = #list
    position = integer(position or last)
    if position ~= last and (position < 1 or position > last + 1) then
        error("bad argument #2 to 'remove' (position out of bounds)")
    end
    local value = list[position]
    for k = position, last - 1 do list[k] = list[k + 1] end
    list[position > last and position or last] = nil
    return value
end

local move = table.move
function table.move(list, first, last, ...)
    charge(integer(last) + 0.0 - integer(first))
    return move(list, first, last, ...)
end

function table.concat(list, separator, first, last)
    first, last = integer(first or 1), integer(last or #list)
    charge(last + 0.0 - first)
    return concat(list, separator, first, last)
end

-- A merge sort: it keeps equal items in order, where Lua's own sort places them by the clock.
function table.sort(list, before)
    before = before or function(a, b) return a < b end
    local count, from, to, width = #list, {}, {}, 1
    for k = 1, count do from[k] = list[k] end
    while width < count do
        for start = 1, count, 2 * width do
            local left, right = start, start + width
            local left_end, right_end = right <= count and right or count + 1, right + width <= count and right + width or count + 1
            for k = start, right_end - 1 do
                if left < left_end and (right >= right_end or not before(from[right], from[left])) then
                    to[k], left = from[left], left + 1
                else
                    to[k], right = from[right], right + 1
                end
            end
        end
        from, to, width = to, from, 2 * width
    end
    for k = 1, count do list[k] = from[k] end
end

-- Strings.

local rep = string.rep
function string.rep(text, count, separator)
    if text == "" and (separator or "") == "" then return "" end
    return rep(text, count, separator)
end

---@param value string|number
---@return string
local function as_text(value)
    if type(value) ~= "string" and type(value) ~= "number" then error("expected text, but got " .. type(value)) end
    return raw_tostring(value)
end

---@param text string
---@param from integer?
---@return integer
local function start_of(text, from)
    from = integer(from or 1)
    if from < 0 then from = #text + from + 1 end
    return from < 1 and 1 or from
end

---@param pattern string
---@return string, boolean
local function without_anchor(pattern)
    if byte(pattern) == byte("^") then return sub(pattern, 2), true end
    return pattern, false
end

--- The captures of a search, or else all that it matched.
local function captured(text, first, last, ...)
    if not first then return nil end
    if select("#", ...) == 0 then return sub(text, first, last) end
    return ...
end

local function find(text, pattern, from)
    local rest, anchored = without_anchor(as_text(pattern))
    return search(text, rest, start_of(text, from), anchored)
end

function string.match(text, pattern, from)
    text = as_text(text)
    return captured(text, find(text, pattern, from))
end

--- Each call gives the next match as a list: its first and last positions, then its captures.
---@return fun(): table?
local function matches(text, pattern, from, anchored)
    local previous_end
    return function()
        local found = pack(search(text, pattern, from, anchored))
        -- An empty match may not touch the one before.
        if found[1] and found[2] == previous_end then found = pack(search(text, pattern, from + 1, anchored)) end
        if not found[1] then return nil end
        previous_end, from = found[2], found[2] + 1
        return found
    end
end

function string.gmatch(text, pattern, from)
    text = as_text(text)
    local following = matches(text, as_text(pattern), start_of(text, from), false)
    return function()
        local found = following()
        if found then return captured(text, unpack(found, 1, found.n)) end
    end
end

local gsub

local function replacement_for(text, found, replacement)
    local whole = sub(text, found[1], found[2])
    if type(replacement) == "table" then return replacement[found[3] or whole] or whole end
    if type(replacement) == "function" then return replacement(captured(text, unpack(found, 1, found.n))) or whole end
    return (gsub(replacement, "%%(.?)", function(mark)
        if mark == "%" then return mark end
        if mark == "0" or (mark == "1" and found.n == 2) then return whole end
        local number = mark >= "1" and mark <= "9" and byte(mark) - byte("0")
        return number and found[2 + number] or error("invalid use of '%' in replacement string")
    end))
end

function gsub(text, pattern, replacement, most)
    text = as_text(text)
    local rest, anchored = without_anchor(as_text(pattern))
    local following, pieces, count, copied = matches(text, rest, 1, anchored), {}, 0, 0
    while count < (most or #text + 1) and not (anchored and count > 0) do
        local found = following()
        if not found then break end
        pieces[2 * count + 1] = sub(text, copied + 1, found[1] - 1)
        pieces[2 * count + 2] = as_text(replacement_for(text, found, replacement))
        count, copied = count + 1, found[2]
    end
    return concat(pieces) .. sub(text, copied + 1), count
end
string.gsub = gsub

function string.find(text, pattern, from, plain)
    if plain then pattern = gsub(pattern, "%p", "%%%0") end
    return find(as_text(text), pattern, from)
end

local format = string.format
function string.format(form, ...)
    local values = pack(...)
    for found in matches(as_text(form), "%%[-+ #%d.]*(.)", 1, false) do
        if found[3] == "p" then error("%p is not available") end
    end
    for k = 1, values.n do
        if has_address[type(values[k])] then values[k] = text_of(values[k]) end
    end
    return format(form, unpack(values, 1, values.n))
end
