-- A creature's history: one memory for each subject, which fades, and which bends its disposition.
local emotions = NPL.load("builtin:creatures/emotions")
local memory = NPL.export({})

local PLEASANT = {joy = true, trust = true, anticipation = true}
-- A fainter memory no longer keeps a creature from what it needs.
local AVOIDED = 0.1

local function weightOf(h, mind, kept)
  return kept.weight * math.max(1 - (mind.age - kept.age) / h.species[mind.species].memory.lasts, 0)
end

-- Gives the memory of a subject and its weight now, or nothing.
function memory.recall(h, mind, subject)
  local kept = mind.memories[subject]
  local weight = kept and weightOf(h, mind, kept)
  if kept and weight > 0 then return kept, weight end
end

function memory.avoids(h, mind, subject)
  local kept, weight = memory.recall(h, mind, subject)
  return kept ~= nil and (kept.emotion == "disgust" or kept.emotion == "fear") and weight > AVOIDED
end

local function forgetFaintest(h, mind, room)
  local count, faintest, least = 0, nil, math.huge
  for subject, kept in pairs(mind.memories) do
    local weight = weightOf(h, mind, kept)
    if weight < least then faintest, least = subject, weight end
    count = count + 1
  end
  if count <= room then return end
  mind.memories[faintest] = nil
  if count > room + 1 then return forgetFaintest(h, mind, room) end -- an edit has made its memory smaller
end

local function bend(disposition, name, amount)
  local opposite = name == "trust" and "fear" or emotions.OPPOSITE[name]
  -- Each step is a share of what is left, so no history drives it to an extreme at once.
  disposition[name] = disposition[name] + amount * (1 - disposition[name])
  disposition[opposite] = disposition[opposite] * (1 - amount)
end

-- An experience strengthens a memory that agrees with it, and wears down or overturns one that does not.
function memory.keep(h, mind, subject, what, emotion, weight)
  local limits = h.species[mind.species].memory
  bend(mind.disposition, emotion, weight * limits.plasticity)
  local kept, held = memory.recall(h, mind, subject)
  if kept and PLEASANT[kept.emotion] == PLEASANT[emotion] then
    if held > weight then what, emotion = kept.what, kept.emotion end
    weight = held + weight * (1 - held)
  elseif kept and held > weight then
    what, emotion, weight = kept.what, kept.emotion, held - weight
  elseif kept then
    weight = weight - held / 2
  end
  kept = {what = what, emotion = emotion, weight = weight, age = mind.age}
  mind.memories[subject] = kept
  forgetFaintest(h, mind, limits.size)
  return kept
end

-- For a while the creature pays no heed to a subject or an object.
function memory.ignore(mind, key, seconds)
  for old, ends in pairs(mind.ignores) do
    if ends <= mind.age then mind.ignores[old] = nil end
  end
  mind.ignores[key] = mind.age + seconds
end

function memory.ignores(mind, key)
  return (mind.ignores[key] or 0) > mind.age
end
