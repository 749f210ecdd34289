-- The shape of the land, and what stands on it. All of it follows from the
-- position, so a tile is the same each time it loads, for every player.
local land = {}

function land.height(x, z)
  return 34 * math.sin(x / 170 - 1.2) * math.cos(z / 210)
    + 11 * math.sin(x / 47 + z / 83) * math.sin(z / 59 + 2)
    + 1.2 * math.sin(x / 13) * math.cos(z / 11)
end

-- Random numbers from 0 to 1 that belong to one tile.
function land.chance(i, j)
  local state = (i * 73856 + j * 19349 + 8349) % 2147483646 + 1
  local function next()
    state = state * 48271 % 2147483647
    return state / 2147483647
  end
  next() next()
  return next
end

-- Stands a built-in shape that far above the ground.
function land.put(shape, x, z, above, size, color, solid)
  local thing = ParaScene.CreateMeshPhysicsObject("", "builtin:" .. shape, 1, 1, 1, solid, "")
  thing:SetPosition(x, ParaTerrain.GetHeight(x, z) + above, z)
  thing:SetScale(unpack(size))
  thing:SetColor(unpack(color))
  ParaScene.Attach(thing)
  return thing
end

NPL.export(land)
