-- Vectors are lists of three numbers with arithmetic. A plain list serves wherever one is asked for.

---@class Vector
---@field x number
---@field y number
---@field z number
local Vector = ...

local axes = { x = 1, y = 2, z = 3 }
local methods = {}

---@param x number|number[]
---@param y number?
---@param z number?
---@return Vector
local function new(x, y, z)
    if type(x) == "table" then x, y, z = x[1], x[2], x[3] end
    return setmetatable({ x or 0, y or 0, z or 0 }, Vector)
end
vector = new

function Vector.__index(v, key) return axes[key] and rawget(v, axes[key]) or methods[key] end
function Vector.__newindex(v, key, value) rawset(v, axes[key] or error("a vector has only x, y and z"), value) end
function Vector.__add(a, b) return new(a[1] + b[1], a[2] + b[2], a[3] + b[3]) end
function Vector.__sub(a, b) return new(a[1] - b[1], a[2] - b[2], a[3] - b[3]) end
function Vector.__unm(v) return new(-v[1], -v[2], -v[3]) end
function Vector.__div(v, k) return new(v[1] / k, v[2] / k, v[3] / k) end
function Vector.__eq(a, b) return a[1] == b[1] and a[2] == b[2] and a[3] == b[3] end
function Vector.__tostring(v) return ("{%.6g, %.6g, %.6g}"):format(v[1], v[2], v[3]) end

function Vector.__mul(v, k)
    if type(v) == "number" then v, k = k, v end
    return new(v[1] * k, v[2] * k, v[3] * k)
end

---@return number
function methods.dot(a, b) return a[1] * b[1] + a[2] * b[2] + a[3] * b[3] end

---@return Vector
function methods.cross(a, b) return new(a[2] * b[3] - a[3] * b[2], a[3] * b[1] - a[1] * b[3], a[1] * b[2] - a[2] * b[1]) end

---@return number
function methods.length(v) return math.sqrt(methods.dot(v, v)) end

--- Of length 1, unless it is zero.
---@return Vector
function methods.unit(v)
    local length = methods.length(v)
    return length > 0 and v / length or new(0, 0, 0)
end
