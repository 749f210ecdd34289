-- Who and what is in a habitat, and whose turn it is to think.
local genes = NPL.load("builtin:creatures/genes")
local minds = NPL.load("builtin:creatures/mind")
local scent = NPL.load("builtin:creatures/scent")
local roster = NPL.export({})

local VERSION = 1 -- of the state
local TICK = 1 / 40
local MAX_TURNS = 125 -- in a tick; a larger population thinks less often, and the tick stays short
local PLAYER_TICKS = 20 -- between looks for new avatars

function roster.enrol(h, thing, body)
  thing.body, thing.radius, thing.turned = body, h.kinds[thing.kind].radius, h.state.time
  thing.subject = thing.subject or thing.kind
  thing.x, thing.y, thing.z = body:GetPosition()
  h.state.things[body] = thing
  h.rota[#h.rota + 1] = body
  if h.early then h.early[body] = thing end
  return thing
end

-- What is left is plain data, which refers to no object.
local function release(h, thing)
  h.state.things[thing.body] = nil
  thing.body, thing.user = nil, nil
  if thing.species then
    thing.using, thing.heading, thing.speed, thing.running, thing.doing = nil, nil, nil, nil, nil
    thing.causes, thing.ignores = {}, {}
  end
end

function roster.remove(h, thing)
  local body = thing.body
  if not body then return end
  if thing.kind ~= "player" then ParaScene.Delete(body) end
  release(h, thing)
end

function roster.spawn(h, species, options)
  local body = ParaScene.CreateCharacter(options.name or "", species.model, "", true, species.radius / species.scale, options.facing, species.scale)
  if h.state.things[body] then return h.state.things[body] end
  local mind = options.mind or minds.new(species, genes.conceive(h.state, species, options.parents, options.disposition))
  mind.name = options.name or mind.name
  body:SetHeight(species.height)
  body:SetStepHeight(species.motor.step)
  if species.awake then body:SetSentientRadius(species.awake) end
  body:SetPosition(options.x, options.y or ParaTerrain.GetHeight(options.x, options.z) or 0, options.z)
  ParaScene.Attach(body)
  return roster.enrol(h, mind, body)
end

local function noticePlayers(h)
  for _, player in ipairs(ParaWorld.GetPlayers()) do
    if player.avatar and not h.state.things[player.avatar] then
      roster.enrol(h, {kind = "player", subject = player.nid}, player.avatar)
    end
  end
end

-- A top level runs before the old state is back, so the first tick adds what it has
-- that the old state lacks, and makes the rota from the whole.
local function resume(h)
  local state, early = h.state, h.early
  if state.version ~= VERSION then
    error(("creatures: the state is of version %s, and this Paranode reads %d: upgrade it"):format(tostring(state.version), VERSION), 0)
  end
  h.early, h.rota = nil, {}
  for body in pairs(state.things) do h.rota[#h.rota + 1] = body end
  for body, thing in pairs(early) do
    if not state.things[body] and thing.body == body and body:IsValid() then roster.enrol(h, thing, body) end
  end
  scent.resume(h)
end

local function turn(h, thing)
  local body, kind, now = thing.body, h.kinds[thing.kind], h.state.time
  if not body:IsValid() then
    release(h, thing)
    return h.tell("gone", thing)
  end
  local species = h.species[thing.species]
  if not kind or not (species or kind.scent) then return end
  local seconds = now - thing.turned
  thing.turned = now
  if species and species.awake and not body:IsSentient() then return end
  local x, y, z = body:GetPosition()
  if kind.scent then
    -- A trail has no gaps, unless its maker has leapt.
    local dx, dz = x - thing.x, z - thing.z
    local marks = math.ceil(math.sqrt(dx * dx + dz * dz) / h.cell)
    for back = marks <= 8 and math.max(marks - 1, 0) or 0, 0, -1 do
      local share = back > 0 and back / marks or 0
      scent.leave(h, thing.kind, x - dx * share, y, z - dz * share, 1 - share * seconds / kind.scent.lasts)
    end
  end
  thing.x, thing.y, thing.z = x, y, z
  if species then minds.think(h, thing, species, seconds) end
end

local function tick(h)
  if h.early then resume(h) end
  local state, rota = h.state, h.rota
  state.time, h.ticks = state.time + TICK, h.ticks + 1
  if h.ticks % PLAYER_TICKS == 1 then noticePlayers(h) end
  scent.tick(h)
  h.owed = math.min(h.owed + #rota * TICK / h.think, MAX_TURNS)
  while h.owed >= 1 and #rota > 0 do
    h.owed, h.last = h.owed - 1, h.last % #rota + 1
    local thing = state.things[rota[h.last]]
    if thing then
      turn(h, thing)
    else
      rota[h.last] = rota[#rota]
      rota[#rota], h.last = nil, h.last - 1
    end
  end
end

-- Only the state is saved. The rest of h is made again by each top level.
function roster.start(h, state)
  if not state.version then
    state.version, state.time, state.things, state.cell, state.scents, state.patches = VERSION, 0, {}, h.cell, {}, 0
    genes.sow(state, h.seed)
  end
  h.state, h.early, h.rota, h.last, h.owed, h.ticks, h.near = state, {}, {}, 0, 0, 0, {}
  h.front, h.patches, h.swept = {first = 1, last = 0}, {}, 0
  function h.remove(thing) roster.remove(h, thing) end
  function h.tell(event, ...)
    if h.on[event] then h.on[event](...) end
  end
  NPL.every(TICK, function() tick(h) end)
end
