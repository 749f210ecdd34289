-- The keys that a pilot would hold now. The tests fly with it, and it flew the rivals.
local course = NPL.load("course.lua")

-- Each looks so far ahead, and boosts while it is off its line by less than its nerve.
local PILOTS = {hawk = {sight = 70, nerve = 0.2}, swift = {sight = 65, nerve = 0.07}, dodo = {sight = 55, nerve = 0.02}}

return function(name, jet)
  local pilot, gate, keys = PILOTS[name], course.gates[jet.gate], {}
  if not gate then return keys end
  local x = jet.x + pilot.sight
  local z = course.middle(x) + (gate.z - course.middle(gate.x)) * 0.6
  if gate.x < x + 30 then x, z = math.max(gate.x, jet.x + 20), gate.z end
  local off = -math.atan2(z - jet.z, x - jet.x) - jet.heading + 0.2 * jet.bank
  local low = gate.y - jet.y - 25 * jet.pitch
  if math.abs(off) > 0.03 then keys[#keys + 1] = off > 0 and "a" or "d" end
  if math.abs(low) > 3 then keys[#keys + 1] = low > 0 and "w" or "s" end
  if math.abs(off) < pilot.nerve then keys[#keys + 1] = "space" end
  return keys
end
