-- Checks a habitat's configuration, and works out once what each thought would need.
local appraisal = NPL.load("builtin:creatures/appraisal")
local emotions = NPL.load("builtin:creatures/emotions")
local schema = NPL.load("builtin:creatures/schema")
local stock = NPL.load("builtin:creatures/behaviors")
local config = NPL.export({})

local number, optional, record, map, list, typed = schema.number, schema.optional, schema.record, schema.map, schema.list, schema.typed

local YEAR, FAR = 365 * 24 * 3600, 1000
local MAX_SPREAD = 64 -- cells, so that one source floods about 8,000 points at most
local INNATE = {held = {fear = 1}, bite = {fear = 1, anger = 0.5}}

local function seconds(default) return number(0.025, YEAR, default) end
local callback, name = optional(typed("function")), typed("string")
local scent = optional(record{range = number(0, FAR, 0), lasts = seconds(30)})

local function reaction(value, path)
  return type(value) == "function" and value or appraisal.reaction(value, path)
end

local kindRule = record{
  radius = number(0, 16, 0.25), scent = scent, relief = number(0, 1, 1), seconds = number(0, YEAR, 2),
  portions = optional(number(1, 1e9)), sickens = number(0, 1, 0), single = typed("boolean", false),
}

local speciesRule = record{
  model = typed("string", "builtin:sphere"), radius = number(0.01, 16, 0.35), height = number(0.01, 64, 1), scale = number(0.01, 100, 1),
  scent = scent, relief = number(0, 1, 1), awake = optional(number(0, 1e6)),
  senses = record{
    sight = record{range = number(0, FAR, 10), angle = number(0, 2 * math.pi, 4)},
    hearing = record{range = number(0, FAR, 20)},
    smell = record{threshold = number(0, 1, 0.02)},
    touch = record{range = number(0.01, 16, 0.2)},
  },
  drives = map(record{seconds = seconds(120), from = list(name)}),
  reactions = map(reaction),
  motor = record{
    walk = number(0, FAR, 1.5), run = number(0, FAR, 4), stamina = seconds(8), step = number(0, 64, 0.3),
    bounds = optional(record{x = schema.coordinate, z = schema.coordinate, width = number(0, 1e12), depth = number(0, 1e12)}),
  },
  can = map(typed("boolean")),
  disposition = emotions.rule(number(0, 1, 0.5)), variation = number(0, 1, 0.1),
  memory = record{size = number(0, 64, 8), lasts = seconds(3600), plasticity = number(0, 1, 0.1)},
  calm = seconds(12), sleepAfter = seconds(20), patience = seconds(30),
}

local rule = record{
  species = map(speciesRule), kinds = map(kindRule),
  behaviors = map(record{
    emotion = optional(name), grade = number(1, 3, 1), weight = number(0, 100, 1),
    urge = callback, act = typed("function"), goal = typed("boolean", false),
  }),
  on = record{state = callback, behavior = callback, use = callback, ill = callback, bite = callback, attack = callback, gone = callback},
  seed = number(0, 2 ^ 53, 1), think = number(0.025, 10, 0.25), cell = number(0.05, 64, 1),
}

-- Authors' behaviours get the habitat that they know, and not its insides.
local function adopt(h, own, path)
  if own.emotion then schema.pick(emotions.GRADES, own.emotion, path .. ".emotion") end
  if own.grade % 1 ~= 0 then schema.refuse(path .. ".grade", "1, 2 or 3", own.grade) end
  if not (own.emotion or own.urge) then error(path .. " needs an emotion or an urge, or it would never start", 0) end
  local urge, act = own.urge, own.act
  own.act = function(_, mind, percepts) act(mind, h.habitat, percepts) end
  own.urge = urge and function(_, mind, percepts)
    local level = urge(mind, h.habitat, percepts)
    if level and type(level) ~= "number" then schema.refuse("what " .. path .. ".urge returns", "a number or nil", level) end
    return level
  end
  return own
end

local function repertoire(species, behaviors, path)
  for called in pairs(species.can) do schema.pick(behaviors, called, "each key of " .. path .. ".can") end
  species.behaviors = {}
  for _, called in ipairs(schema.names(behaviors)) do
    local able = species.can[called]
    if able == nil then able = stock[called] ~= nil and called ~= "attack" end
    if able then
      local own = {name = called}
      for key, value in pairs(behaviors[called]) do own[key] = value end
      table.insert(species.behaviors, own)
    end
  end
end

-- A creature spends its senses only on the kinds that move it or that it needs.
local function interests(species, kinds, path)
  species.cares, species.smells = {}, {}
  for kind, innate in pairs(INNATE) do species.reactions[kind] = species.reactions[kind] or innate end
  for kind in pairs(species.reactions) do species.cares[kind] = true end
  for called, drive in pairs(species.drives) do
    drive.key, drive.metBy = "need for " .. called, {}
    for i, kind in ipairs(drive.from) do
      schema.pick(kinds, kind, ("%s.drives.%s.from[%d]"):format(path, called, i))
      drive.metBy[kind], species.cares[kind] = true, true
    end
  end
  for _, kind in ipairs(schema.names(species.cares)) do
    -- It cannot tell its own trail from its fellows'.
    if kinds[kind] and kinds[kind].scent and kind ~= species.name then table.insert(species.smells, kind) end
  end
end

-- Gives the insides of a habitat, which the other files call h.
function config.read(given)
  local h = rule(given, "config")
  h.kinds.player = h.kinds.player or kindRule({radius = 0.35}, "player")
  h.widest, h.keenest = 0, 0
  local behaviors = {}
  for called, behavior in pairs(stock) do behaviors[called] = behavior end
  for called, own in pairs(h.behaviors) do behaviors[called] = adopt(h, own, "config.behaviors." .. called) end
  for called, species in pairs(h.species) do
    if h.kinds[called] then error(("config.species.%s is also a kind: rename one of them"):format(called), 0) end
    h.kinds[called] = {radius = species.radius, scent = species.scent, relief = species.relief, seconds = 0, sickens = 0}
  end
  for called, species in pairs(h.species) do
    species.name, species.senses.sight.edge = called, math.cos(species.senses.sight.angle / 2)
    h.keenest = math.max(h.keenest, species.senses.hearing.range)
    repertoire(species, behaviors, "config.species." .. called)
    interests(species, h.kinds, "config.species." .. called)
  end
  for called, kind in pairs(h.kinds) do
    h.widest = math.max(h.widest, kind.radius)
    if kind.scent then
      number(0, MAX_SPREAD * h.cell)(kind.scent.range, ("the range of %s's scent, with cells of %g m,"):format(called, h.cell))
      kind.scent.loss = kind.scent.lasts * h.cell / (kind.scent.range + h.cell / 2)
    end
  end
  return h
end
