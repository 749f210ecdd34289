-- How a creature may move. The scene does the moving; this only picks the goal and the speed.
local genes = NPL.load("builtin:creatures/genes")
local motor = NPL.export({})

local min, max, sqrt = math.min, math.max, math.sqrt

local ILL_PACE = 0.5
local RECOVERY = 3 -- getting its breath back takes so many times as long as losing it
local RESTED = 0.5 -- the stamina from which a winded creature runs again
local AWAY_SECONDS = 1.5 -- how far ahead it plans a retreat
local ROAM_SECONDS = 4

local function confine(species, x, z)
  local bounds, radius = species.motor.bounds, species.radius
  if not bounds then return x, z end
  return max(min(x, bounds.x + bounds.width - radius), bounds.x + radius), max(min(z, bounds.z + bounds.depth - radius), bounds.z + radius)
end

local function pace(mind, limits, run)
  mind.running = run and not mind.winded or nil
  local speed = (mind.running and limits.run or limits.walk) * (mind.ill and ILL_PACE or 1)
  if speed ~= mind.speed then
    mind.speed = speed
    mind.body:SetSpeed(speed)
  end
end

function motor.go(h, mind, x, z, run)
  if mind.body:GetMount() then return end
  local species = h.species[mind.species]
  pace(mind, species.motor, run)
  x, z = confine(species, x, z)
  mind.body:WalkTo(x, mind.y, z)
end

function motor.stop(mind)
  mind.running = nil
  mind.body:Stop()
end

function motor.face(mind, x, z)
  motor.stop(mind)
  if x and (x ~= mind.x or z ~= mind.z) and not mind.body:GetMount() then
    mind.body:QueueFacing(math.atan2(mind.z - z, x - mind.x))
  end
end

-- Goes to within a gap of a place, and reports whether it is there.
function motor.near(h, mind, x, z, gap, run)
  local dx, dz = mind.x - x, mind.z - z
  local distance = sqrt(dx * dx + dz * dz)
  if distance <= gap + h.species[mind.species].senses.touch.range then return true end
  motor.go(h, mind, x + dx / distance * gap, z + dz / distance * gap, run)
  return false
end

-- Picks somewhere to go, unless it is on its way.
function motor.roam(h, mind, run)
  if mind.body:IsWalking() then return end
  local angle = 2 * math.pi * genes.random(h.state)
  local distance = h.species[mind.species].motor.walk * ROAM_SECONDS * (0.3 + 0.7 * genes.random(h.state))
  motor.go(h, mind, mind.x + distance * math.cos(angle), mind.z + distance * math.sin(angle), run)
end

-- Heads straight away from a place, or to one side if its bounds make that better.
function motor.away(h, mind, x, z, run)
  if not x or x == mind.x and z == mind.z then return motor.roam(h, mind, run) end
  local species, dx, dz = h.species[mind.species], mind.x - x, mind.z - z
  local scale = (run and species.motor.run or species.motor.walk) * AWAY_SECONDS / sqrt(dx * dx + dz * dz)
  dx, dz = dx * scale, dz * scale
  local farthest, bestX, bestZ = -1, nil, nil
  for side = -1, 1 do
    local ahead = side == 0 and 1 or 0
    local toX, toZ = confine(species, mind.x + ahead * dx - side * dz, mind.z + ahead * dz + side * dx)
    local gap = (toX - x) * (toX - x) + (toZ - z) * (toZ - z)
    if gap > farthest then farthest, bestX, bestZ = gap, toX, toZ end
  end
  motor.go(h, mind, bestX, bestZ, run)
end

function motor.breathe(mind, limits, seconds)
  if mind.running and mind.body:IsWalking() then
    mind.stamina = max(mind.stamina - seconds / limits.stamina, 0)
    mind.winded = mind.stamina == 0 or nil
    pace(mind, limits, true)
  elseif mind.stamina < 1 then
    mind.stamina = min(mind.stamina + seconds / (RECOVERY * limits.stamina), 1)
    if mind.stamina >= RESTED then mind.winded = nil end
  end
end
