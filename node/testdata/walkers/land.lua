-- A grid of square rooms, with a door in the middle of every inner wall. One room is
-- an open field.
local plan = NPL.load("plan.lua")
local size, door, height, margin = plan.size, 1.5, 3, 0.6
local land = {width = plan.columns * size, depth = plan.rows * size}
local sides = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}}

local function exists(i, j) return i >= 0 and i < plan.columns and j >= 0 and j < plan.rows end

local function wall(x, z, sx, sz)
  local piece = ParaScene.CreateMeshPhysicsObject("", "", sx, height, sz, true, "")
  piece:SetPosition(x, 0, z)
  ParaScene.Attach(piece)
end

function land.build()
  local length, offset = (size - door) / 2, (size + door) / 4
  for i = 0, plan.columns - 1 do
    for j = 0, plan.rows - 1 do
      for side = -1, 1, 2 do
        if i > 0 then wall(i * size, (j + 0.5) * size + side * offset, 0.2, length) end
        if j > 0 then wall((i + 0.5) * size + side * offset, j * size, length, 0.2) end
      end
    end
  end
end

function land.divide()
  local function name(i, j) return i .. "," .. j end
  for i = 0, plan.columns - 1 do
    for j = 0, plan.rows - 1 do
      local neighbors = {}
      for _, side in ipairs(sides) do
        local a, b = i + side[1], j + side[2]
        if exists(a, b) then neighbors[#neighbors + 1] = name(a, b) end
      end
      ParaWorld.SetLocale(name(i, j), {
        min = {i * size, 0, j * size}, max = {(i + 1) * size, height, (j + 1) * size}, neighbors = neighbors,
      })
    end
  end
end

local function within(v, cell) return v >= cell * size + margin and v <= (cell + 1) * size - margin end
local function anywhere(cells) return math.random(0, cells - 1) * size + margin + math.random() * (size - 2 * margin) end

-- Puts a character anywhere, and has it walk at 4 m/s for ever. Every 0.5 to 1.5 s it
-- takes a random heading that keeps it in its room, or one time in ten goes next door.
function land.roam(walker)
  walker:SetPosition(anywhere(plan.columns), 0, anywhere(plan.rows))
  walker:SetPathfinding(false)
  local function turn()
    local x, _, z = walker:GetPosition()
    local i, j = math.floor(x / size), math.floor(z / size)
    local side, seconds = sides[math.random(4)], 0.5 + math.random()
    if math.random(10) == 1 and exists(i + side[1], j + side[2]) then
      local function past(metres) return (i + 0.5) * size + side[1] * metres, (j + 0.5) * size + side[2] * metres end
      local ax, az = past(size / 2 - 1)
      local bx, bz = past(size / 2 + 2)
      walker:WalkTo(ax, 0, az)
      walker:QueueWalk(bx, 0, bz)
      seconds = (math.sqrt((ax - x) ^ 2 + (az - z) ^ 2) + 2.5) / 4
    else
      for _ = 1, 50 do
        local heading = math.random() * 2 * math.pi
        local dx, dz = math.cos(heading), math.sin(heading)
        if within(x + dx * 4 * seconds, i) and within(z + dz * 4 * seconds, j) then
          walker:MoveTo(dx * (4 * seconds + 1), 0, dz * (4 * seconds + 1))
          break
        end
        seconds = 0.5 + math.random()
      end
    end
    NPL.after(seconds, turn)
  end
  turn()
end

return land
