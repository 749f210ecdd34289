-- The shape of the land. It follows from the position alone, so every player has the same.
local land = {}

function land.height(x, z)
  return 14 * (1 - math.cos(x / 70) * math.cos(z / 55)) + 2.5 * math.sin(x / 19) * math.sin(z / 23)
end

NPL.export(land)
