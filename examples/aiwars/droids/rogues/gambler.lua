-- Goes by all that might differ between nodes. In a guest none of it does.
local MOVES = {"fire", "left", "right", "retreat", "fire"}
function think()
  local noise = math.random(1000) + os.time() + os.clock() * 1000 + collectgarbage("count") + tostring({}):byte(-1)
  return MOVES[math.floor(noise) % #MOVES + 1]
end
