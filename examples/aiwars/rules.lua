-- The battle: plain arithmetic, with no scene, clock or chance, so that every node gets the same.
local rules = {RADIUS = 11, HEALTH = 20, ROUND = 0.2, ROUNDS = 300}
local ENERGY, PACE, BOLT_PACE, REACH = 8, 0.7, 2.4, 1.9
local BOLT_DAMAGE, RAM_DAMAGE = 2, 1

-- Each move's steps towards and round the nearest enemy, and its cost in energy.
local MOVES = {
  advance = {1, 0, 0}, retreat = {-0.8, 0, 0}, left = {0, -1, -0.5}, right = {0, 1, -0.5},
  fire = {0, 0, 3}, shield = {0, 0, 1}, rest = {0, 0, -1.5},
}

local function gap(a, b) return math.sqrt((a.x - b.x) ^ 2 + (a.z - b.z) ^ 2) end

local function nearest(battle, droid)
  local enemy
  for _, other in ipairs(battle.droids) do
    if other ~= droid and not other.out and (not enemy or gap(droid, other) < gap(droid, enemy)) then enemy = other end
  end
  return enemy or droid
end

-- All that a droid knows. It is coarse, so that a short training covers it.
function rules.sense(battle, droid)
  local incoming = false
  for _, bolt in ipairs(battle.bolts) do incoming = incoming or bolt.from ~= droid and gap(bolt, droid) < 3 * BOLT_PACE end
  return {
    distance = 2 * math.floor(gap(droid, nearest(battle, droid)) / 2), energy = math.floor(droid.energy),
    hurt = droid.health <= rules.HEALTH / 2, incoming = incoming,
  }
end

-- A fighter is {name, think}. think(situation) gives a move, or nil and why it has none.
function rules.begin(fighters, seed, tell)
  local battle = {droids = {}, bolts = {}, round = 0, checksum = seed % 1000003, tell = tell}
  for i, fighter in ipairs(fighters) do
    local angle, out = seed + 2 * math.pi * i / #fighters, 6 + seed * i % 4
    battle.droids[i] = {
      name = fighter.name, think = fighter.think, x = out * math.cos(angle), z = out * math.sin(angle),
      dx = -math.cos(angle), dz = -math.sin(angle), health = rules.HEALTH, energy = ENERGY,
    }
  end
  return battle
end

local function report(battle, ...) battle.tell(("Round %d: "):format(battle.round) .. string.format(...)) end

local function decide(battle, droid)
  local move, why = droid.think(rules.sense(battle, droid))
  if not MOVES[move or false] then
    droid.out, droid.health = true, 0
    return report(battle, "%s forfeits: %s.", droid.name, why or "that is not a move")
  end
  droid.move, droid.enemy = MOVES[move][3] <= droid.energy and move or "rest", nearest(battle, droid)
  local far = gap(droid, droid.enemy)
  if far > 0 then droid.dx, droid.dz = (droid.enemy.x - droid.x) / far, (droid.enemy.z - droid.z) / far end
  droid.far = far
end

local function hurt(battle, by, verb, droid, damage)
  droid.health, droid.struck = math.max(0, droid.health - damage), battle.round
  report(battle, "%s %s %s, who has %d left.", by.name, verb, droid.name, droid.health)
end

local function act(battle, droid)
  local ahead, aside, cost = unpack(MOVES[droid.move])
  droid.energy = math.min(ENERGY, droid.energy - cost)
  if droid.move == "fire" then
    table.insert(battle.bolts, {from = droid, x = droid.x, z = droid.z, dx = droid.dx, dz = droid.dz})
  elseif droid.move == "advance" and droid.far < REACH and droid.enemy ~= droid then
    -- A ram goes through a shield, and knocks both apart.
    hurt(battle, droid, "rams", droid.enemy, RAM_DAMAGE)
    ahead = -2.5
  end
  droid.x, droid.z = droid.x + PACE * (ahead * droid.dx - aside * droid.dz), droid.z + PACE * (ahead * droid.dz + aside * droid.dx)
  local out = math.max(1, gap(droid, {x = 0, z = 0}) / (rules.RADIUS - 1))
  droid.x, droid.z = droid.x / out, droid.z / out
end

-- Says whether the bolt flies on.
local function fly(battle, bolt)
  for _ = 1, 4 do
    bolt.x, bolt.z = bolt.x + bolt.dx * BOLT_PACE / 4, bolt.z + bolt.dz * BOLT_PACE / 4
    for _, droid in ipairs(battle.droids) do
      if droid ~= bolt.from and not droid.out and gap(bolt, droid) < 0.9 then
        if droid.move ~= "shield" then hurt(battle, bolt.from, "shoots", droid, BOLT_DAMAGE) end
        return false
      end
    end
  end
  return gap(bolt, {x = 0, z = 0}) < rules.RADIUS
end

local function judge(battle)
  local standing, best, tied = 0, nil, false
  for _, droid in ipairs(battle.droids) do
    if droid.health == 0 and not droid.out then
      droid.out = true
      report(battle, "%s is out.", droid.name)
    end
    battle.checksum = (battle.checksum * 31 + math.floor((droid.x + 3 * droid.z + droid.energy) * 2 ^ 40)) % 1000003
    if not droid.out then
      standing, tied = standing + 1, best ~= nil and (droid.health == best.health or tied and droid.health < best.health)
      if not best or droid.health > best.health then best = droid end
    end
  end
  if standing > 1 and battle.round < rules.ROUNDS then return end
  battle.result = best and not tied and best.name .. " wins." or "It is a draw."
  report(battle, "%s Checksum %d.", battle.result, battle.checksum)
end

-- All decide on what they see, and only then does anyone move.
function rules.step(battle)
  battle.round = battle.round + 1
  for _, phase in ipairs{decide, act} do
    for _, droid in ipairs(battle.droids) do
      if not droid.out then phase(battle, droid) end
    end
  end
  for i = #battle.bolts, 1, -1 do
    if not fly(battle, battle.bolts[i]) then table.remove(battle.bolts, i) end
  end
  judge(battle)
end

return rules
