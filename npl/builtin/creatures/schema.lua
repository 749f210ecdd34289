-- Checks what authors write. A rule is a function of a value and the path to it,
-- which gives the value with its defaults, or raises an error that names the path.
local schema = NPL.export({})

local function show(value)
  if type(value) == "string" then return ("%q"):format(value:sub(1, 40)) end
  if type(value) == "number" or type(value) == "boolean" or value == nil then return tostring(value) end
  return "a " .. type(value)
end

function schema.refuse(path, wanted, value)
  error(("%s must be %s, not %s"):format(path, wanted, show(value)), 0)
end

function schema.names(t)
  local names = {}
  for name in pairs(t) do names[#names + 1] = name end
  table.sort(names)
  return names
end

-- Gives the entry of a table that a name picks.
function schema.pick(known, name, path)
  if known[name] == nil then
    local names = table.concat(schema.names(known), ", ")
    schema.refuse(path, names == "" and "declared first" or "one of " .. names, name)
  end
  return known[name]
end

function schema.number(low, high, default)
  return function(value, path)
    if value == nil then value = default end
    if type(value) ~= "number" or not (value >= low and value <= high) then
      schema.refuse(path, ("a number from %g to %g"):format(low, high), value)
    end
    return value
  end
end

function schema.typed(name, default)
  return function(value, path)
    if value == nil then value = default end
    if type(value) ~= name then schema.refuse(path, "a " .. name, value) end
    return value
  end
end

function schema.optional(rule)
  return function(value, path)
    if value ~= nil then return rule(value, path) end
  end
end

local anyTable = schema.typed("table", {})

function schema.record(rules)
  return function(value, path)
    local given, checked = anyTable(value, path), {}
    for key in pairs(given) do schema.pick(rules, key, "each key of " .. path) end
    for key, rule in pairs(rules) do checked[key] = rule(given[key], path .. "." .. key) end
    return checked
  end
end

function schema.map(rule)
  return function(value, path)
    local checked = {}
    for key, item in pairs(anyTable(value, path)) do
      if type(key) ~= "string" then schema.refuse("each key of " .. path, "a name", key) end
      checked[key] = rule(item, path .. "." .. key)
    end
    return checked
  end
end

function schema.list(rule)
  return function(value, path)
    local given, checked = anyTable(value, path), {}
    for i, item in ipairs(given) do checked[i] = rule(item, ("%s[%d]"):format(path, i)) end
    for key in pairs(given) do
      if checked[key] == nil then schema.refuse("each key of " .. path, "a position in a list", key) end
    end
    return checked
  end
end

schema.coordinate = schema.number(-1e12, 1e12)
