-- What authors can ask of a habitat. Each method checks its arguments, since nothing below does.
local appraisal = NPL.load("builtin:creatures/appraisal")
local emotions = NPL.load("builtin:creatures/emotions")
local memory = NPL.load("builtin:creatures/memory")
local minds = NPL.load("builtin:creatures/mind")
local motor = NPL.load("builtin:creatures/motor")
local roster = NPL.load("builtin:creatures/roster")
local scent = NPL.load("builtin:creatures/scent")
local schema = NPL.load("builtin:creatures/schema")
local senses = NPL.load("builtin:creatures/senses")
local methods = NPL.export({})

local coordinate, optional, text = schema.coordinate, schema.optional, schema.typed("string")
local share, loudnessRule, objectRule = schema.number(0, 1, 1), schema.number(0, 100, 1), schema.typed("userdata")

local function anyMind(value, path)
  if type(value) ~= "table" or not value.genes then schema.refuse(path, "a creature", value) end
  return value
end

local function creature(h, value)
  schema.pick(h.species, anyMind(value, "creature").species, "its species")
  if h.state.things[value.body] ~= value then error("the creature has been removed, or is another habitat's", 0) end
  return value
end

-- A source is a creature, a thing or the object of either.
local function sourceOf(h, value)
  if value == nil then return nil end
  local thing = h.state.things[type(value) == "table" and value.body or value]
  local player = not thing and type(value) == "userdata" and ParaWorld.GetPlayer(value)
  if player then return roster.enrol(h, {kind = "player", subject = player.nid}, value) end
  return thing or schema.refuse("source", "a creature, a thing that was added or an avatar", value)
end

local function point(x, y, z) return coordinate(x, "x"), coordinate(y, "y"), coordinate(z, "z") end

local function scented(h, kind)
  if not schema.pick(h.kinds, kind, "kind").scent then error(kind .. " has no scent: give it one in the configuration", 0) end
  return kind
end

local spawnRule = schema.record{
  name = optional(text), x = coordinate, y = optional(coordinate), z = coordinate, facing = schema.number(-1e12, 1e12, 0),
  disposition = emotions.rule(optional(share)), parents = schema.list(anyMind), mind = optional(anyMind),
}

function methods.spawn(h, species, options)
  schema.pick(h.species, species, "species")
  options = spawnRule(options, "options")
  if options.mind and (options.mind.body or options.mind.species ~= species) then
    error("options.mind must be that of a " .. species .. " that has been removed", 0)
  end
  return roster.spawn(h, h.species[species], options)
end

function methods.add(h, object, kind, subject)
  local portions = schema.pick(h.kinds, kind, "kind").portions
  local thing = {kind = kind, subject = optional(text)(subject, "subject"), portions = portions}
  return h.state.things[objectRule(object, "object")] or roster.enrol(h, thing, object)
end

function methods.remove(h, thing)
  if schema.typed("table")(thing, "thing").body then roster.remove(h, sourceOf(h, thing)) end
  return thing
end

function methods.find(h, object)
  if type(object) == "string" or type(object) == "number" then object = ParaScene.GetObject(object) end
  return h.state.things[object]
end

function methods.list(h, kind)
  if kind ~= nil then schema.pick(h.kinds, kind, "kind") end
  local found = {}
  for body, thing in pairs(h.state.things) do
    if (thing.kind == kind or not kind and thing.species) and body:IsValid() then found[#found + 1] = thing end
  end
  return found
end

function methods.describe(h, mind) return minds.describe(h, creature(h, mind)) end

function methods.sense(h, mind)
  mind.x, mind.y, mind.z = creature(h, mind).body:GetPosition()
  return senses.sample(h, mind, h.species[mind.species])
end

function methods.stimulate(h, mind, kind, strength, source)
  schema.pick(h.species[creature(h, mind).species].reactions, kind, "kind")
  source = sourceOf(h, source)
  local x, _, z = (source or mind).body:GetPosition()
  appraisal.feel(h, mind, senses.percept("touch", kind, share(strength, "strength"), x, z, source))
end

function methods.sound(h, kind, x, y, z, loudness, source)
  local heard = 0
  x, y, z = point(x, y, z)
  senses.sound(h, text(kind, "kind"), x, y, z, loudnessRule(loudness, "loudness"), sourceOf(h, source), function(mind, percept)
    heard = heard + 1
    appraisal.feel(h, mind, percept)
  end)
  return heard
end

function methods.remember(h, mind, subject, what, emotion, weight)
  schema.pick(emotions.GRADES, emotion, "emotion")
  memory.keep(h, creature(h, mind), text(subject, "subject"), text(what, "what"), emotion, share(weight, "weight"))
end

function methods.leaveScent(h, kind, x, y, z, strength)
  x, y, z = point(x, y, z)
  scent.leave(h, scented(h, kind), x, y, z, share(strength, "strength"))
end

function methods.smell(h, kind, x, y, z)
  return scent.level(h, scented(h, kind), point(x, y, z)), scent.uphill(h, kind, x, y, z)
end

function methods.go(h, mind, x, z, run) motor.go(h, creature(h, mind), coordinate(x, "x"), coordinate(z, "z"), run) end

function methods.retreat(h, mind, x, z, run) motor.away(h, creature(h, mind), coordinate(x, "x"), coordinate(z, "z"), run) end
