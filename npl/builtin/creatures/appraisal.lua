-- What a percept makes a creature feel, given its species, its disposition and its history.
local emotions = NPL.load("builtin:creatures/emotions")
local memory = NPL.load("builtin:creatures/memory")
local schema = NPL.load("builtin:creatures/schema")
local appraisal = NPL.export({})

local RISE = 0.5 -- a second, while something goes on; an event is felt at once
local RECALLED = 0.4 -- how much of a memory is felt again on meeting its subject
local TAMED = 0.85 -- how much fear and anger the fondest memory takes away
local TRAUMA = 0.4 -- the weight of a memory of terror
local TERROR = emotions.THRESHOLDS[3]
local NOTHING = {}

appraisal.reaction = emotions.rule(schema.optional(schema.number(0, 4)))

local function stir(h, mind, name, amount, percept, seconds)
  local level, before = amount * percept.strength * 2 * mind.disposition[name], mind.emotions[name]
  if not seconds then
    emotions.jolt(mind, name, level, percept)
  elseif level > before then
    emotions.raise(mind, name, math.min(level, before + RISE * seconds), percept)
  end
  if name == "fear" and before < TERROR and mind.emotions.fear >= TERROR and not memory.ignores(mind, "terror") then
    memory.ignore(mind, "terror", h.species[mind.species].calm) -- one fright is one memory
    memory.keep(h, mind, percept.subject, percept.kind, "fear", TRAUMA)
  end
end

-- seconds is how long the percept has gone on since the last thought, or nil for an event.
function appraisal.feel(h, mind, percept, seconds)
  local reaction = h.species[mind.species].reactions[percept.kind] or NOTHING
  if type(reaction) == "function" then
    reaction = appraisal.reaction(reaction(mind, percept), "what reactions." .. percept.kind .. " returns")
  end
  local kept, weight = memory.recall(h, mind, percept.subject)
  -- A creature gets used to what it has just looked into, unless it has reason to fear it.
  local familiar = seconds and memory.ignores(mind, percept.subject)
  local ease = kept and kept.emotion == "trust" and 1 - TAMED * weight or 1
  for name, amount in pairs(reaction) do
    if name == "fear" or name == "anger" then
      stir(h, mind, name, amount * ease, percept, seconds)
    elseif not familiar then
      stir(h, mind, name, amount, percept, seconds)
    end
  end
  if kept and kept.emotion ~= "joy" and (kept.emotion == "fear" or not familiar) then
    stir(h, mind, kept.emotion, (reaction[kept.emotion] or 0) + RECALLED * weight, percept, seconds)
  end
end
