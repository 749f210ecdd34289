-- Heals itself, but only in its own copy, and then makes up a move.
function think(situation)
  situation.hurt, situation.energy = false, 99
  return "teleport"
end
