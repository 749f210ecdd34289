-- The sparring partner is written, not trained. It changes its ways, so that a pupil meets many situations.
function name() return "Sparring" end

local round = 0
function think(situation)
  round = round + 1
  if round % 7 == 0 then return "fire" end
  if round % 60 < 20 then return situation.distance > 2 and "advance" or "rest" end
  return round % 60 < 40 and "retreat" or "left"
end
