-- The canyon and how a jet flies in it. Nothing here touches the scene, so the referee can fly a run again.
local course = {LENGTH = 1800, STEP = 1 / 40, GATE_RADIUS = 11, PENALTY = 2, gates = {}}
local CRUISE, BOOST, SCRAPE, CEILING = 55, 90, 25, 60

function course.middle(x) return 75 * math.sin(x / 170) + 22 * math.sin(x / 73) * math.sin(x / 400) end

function course.ground(x, z)
  local out = math.abs(z - course.middle(x)) + 4 * math.sin(x / 23) * math.sin(z / 17)
  local wall = math.max(0, math.min(1, (out - 26) / 55))
  return math.min(out / 4 - 3, 3) + 78 * wall + 3 * math.sin(wall * 6 * math.pi) + 7 * wall * math.sin(x / 61 + z / 47)
end

function course.heading(x) return -math.atan(course.middle(x + 0.5) - course.middle(x - 0.5)) end

for i, y in ipairs{18, 26, 15, 32, 20, 14, 30, 22, 18} do
  local x = 200 * i
  course.gates[i] = {x = x, y = y, z = course.middle(x) + (i % 2 == 0 and 7 or -7)}
end

function course.start()
  return {x = 0, y = 18, z = 0, heading = course.heading(0), pitch = 0, bank = 0, speed = 0, time = 0, gate = 1, missed = 0}
end

-- Flies one tick. keys holds any of w, a, s and d, and b for the boost, which widens turns.
function course.fly(jet, keys)
  local function held(key) return keys:find(key, 1, true) and 1 or 0 end
  local STEP = course.STEP
  jet.speed = jet.speed + (CRUISE + (BOOST - CRUISE) * held("b") - jet.speed) * STEP
  jet.bank = jet.bank + (held("d") - held("a") - jet.bank) * 5 * STEP
  jet.pitch = jet.pitch + (0.45 * (held("w") - held("s")) - jet.pitch) * 3 * STEP
  jet.heading = math.max(-1.3, math.min(1.3, jet.heading - (1.1 - 0.4 * held("b")) * jet.bank * STEP))
  local ahead = jet.speed * STEP * math.cos(jet.pitch)
  jet.x, jet.z = jet.x + ahead * math.cos(jet.heading), jet.z - ahead * math.sin(jet.heading)
  jet.y = math.max(5, math.min(CEILING, jet.y + jet.speed * STEP * math.sin(jet.pitch)))
  jet.scraping = jet.y < course.ground(jet.x, jet.z) + 1.5
  if jet.scraping then
    jet.z = jet.z + (course.middle(jet.x) - jet.z) * 0.03
    jet.heading = jet.heading + (course.heading(jet.x) - jet.heading) * 0.2
    jet.speed = math.min(jet.speed, SCRAPE)
  end
  jet.time = jet.time + STEP
  local gate = course.gates[jet.gate]
  if jet.x >= gate.x then
    if (jet.y - gate.y) ^ 2 + (jet.z - gate.z) ^ 2 > course.GATE_RADIUS ^ 2 then
      jet.missed, jet.time = jet.missed + 1, jet.time + course.PENALTY
    end
    jet.gate = jet.gate + 1
    jet.finished = jet.gate > #course.gates
  end
end

return course
