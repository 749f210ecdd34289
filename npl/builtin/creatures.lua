-- Creatures that sense, need, feel and remember: NPL.load("builtin:creatures").
-- All that changes is plain data in a table that the neuron passes in, so that
-- it can be one of the neuron's globals.
local config = NPL.load("builtin:creatures/config")
local emotions = NPL.load("builtin:creatures/emotions")
local methods = NPL.load("builtin:creatures/methods")
local roster = NPL.load("builtin:creatures/roster")
local schema = NPL.load("builtin:creatures/schema")
local creatures = NPL.export({})

creatures.emotions = {unpack(emotions.NAMES)}

-- Gives what a function gives, and raises its error at the line of the author who called.
local function blaming(name, fn, ...)
  local ok, a, b, c = pcall(fn, ...)
  if not ok then error(name .. ": " .. tostring(a), 3) end
  return a, b, c
end

function creatures.grade(emotion, level)
  blaming("grade", schema.pick, emotions.GRADES, emotion, "emotion")
  blaming("grade", schema.number(0, 1), level, "level")
  return emotions.grade(emotion, level)
end

-- A habitat is an empty table, so a global may hold it and still follow the code.
local insides, Habitat = {}, {}
creatures.Habitat = Habitat

for name, method in pairs(methods) do
  Habitat[name] = function(habitat, ...)
    if not insides[habitat] then error(("%s: call it with a colon, as habitat:%s(…)"):format(name, name), 2) end
    local result, x, z = blaming(name, method, insides[habitat], ...)
    if x then return result, x, z end
    return result
  end
end

function creatures.habitat(state, given)
  blaming("habitat", schema.typed("table"), state, "state")
  local h = blaming("habitat", config.read, given)
  h.habitat = setmetatable({}, {__index = Habitat})
  insides[h.habitat] = h
  roster.start(h, state)
  return h.habitat
end
