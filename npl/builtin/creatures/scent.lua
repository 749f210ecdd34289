-- Scents on a lattice. A point holds only the time at which its scent will have gone, so
-- fading takes no work, and the freshest end of a trail is its strongest. A scent spreads
-- as a front that loses some of that time with each step, and that no solid lets by.
local scent = NPL.export({})

local floor, canSee, groundAt = math.floor, ParaScene.CanSee, ParaTerrain.GetHeight

local SIDE = 4 -- points along a patch, which is what is saved and swept away
local ROW = 2 ^ 26 -- patches in a row, so that one number names a patch
local ENDS = SIDE * SIDE + 1 -- where a patch keeps the latest of its times
local LIFT = 0.25 -- how far above its source's feet a scent travels, in cells
local STEP_SECONDS = 0.1 -- a front advances ten cells a second
local STEPS_PER_TICK, MAX_FRONT = 400, 65536 -- past these, scents spread later, and then not at all
local MAX_PATCHES, SWEPT_PER_TICK = 32768, 16 -- about 40 MiB in all
local RENEWED = 0.2 -- a source that stands still is renewed when this share has faded
local STRIDES = 4 -- how far ahead a nose leads, in cells
local DI, DJ = {1, 0, -1, 0}, {0, 1, 0, -1}

local function locate(i, j)
  local a, b = i % SIDE, j % SIDE
  return ((i - a) * ROW + j - b) / SIDE, a * SIDE + b + 1
end

local function read(field, i, j)
  local a, b = i % SIDE, j % SIDE -- as in locate, whose call would double the cost
  local patch = field[((i - a) * ROW + j - b) / SIDE]
  return patch and patch[a * SIDE + b + 1] or 0
end

local function write(h, name, i, j, above, ends)
  local state, key, place = h.state, locate(i, j)
  local patch = state.scents[name][key]
  if not patch then
    if state.patches >= MAX_PATCHES then return end
    patch, state.patches = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}, state.patches + 1
    state.scents[name][key] = patch
    h.patches[#h.patches + 1] = {name, key}
  end
  patch[place] = ends
  if ends > patch[ENDS] then patch[ENDS] = ends end
  local front = h.front
  if ends - h.kinds[name].scent.loss > state.time and front.last - front.first < MAX_FRONT then
    front.last = front.last + 1
    front[front.last] = {name, i, j, above, ends, state.time + STEP_SECONDS}
  end
end

-- Whether air passes from a place to a point of the lattice.
local function open(cell, x, y, z, i, j, above)
  local ground = groundAt(i * cell, j * cell)
  return ground ~= nil and canSee(x, y, z, i * cell, ground + above, j * cell)
end

-- The point next to a place that is on its side of any wall, and the scent's height above the ground.
local function pointNear(cell, x, y, z)
  local i, j = floor(x / cell + 0.5), floor(z / cell + 0.5)
  local di, dj = x < i * cell and -1 or 1, z < j * cell and -1 or 1
  local ground = groundAt(x, z) or y
  local above = math.max(y - ground, 0) + LIFT * cell
  for corner = 0, 3 do
    local ci, cj = i + corner % 2 * di, corner < 2 and j or j + dj
    if open(cell, x, ground + above, z, ci, cj, above) then return ci, cj, above end
  end
end

function scent.leave(h, name, x, y, z, strength)
  local state, cell, life = h.state, h.cell, strength * h.kinds[name].scent.lasts
  local field, fresh = state.scents[name] or {}, state.time + life * (1 - RENEWED)
  if read(field, floor(x / cell + 0.5), floor(z / cell + 0.5)) >= fresh then return end
  local i, j, above = pointNear(cell, x, y, z)
  if i and read(field, i, j) < fresh then
    state.scents[name] = field
    write(h, name, i, j, above, state.time + life)
  end
end

-- The strength at a place, from 0 to 1.
function scent.level(h, name, x, y, z)
  local field, now, cell = h.state.scents[name], h.state.time, h.cell
  if not field then return 0 end
  -- Most places have none, which takes no ray to find out.
  local i, j = floor(x / cell), floor(z / cell)
  if read(field, i, j) <= now and read(field, i + 1, j) <= now and read(field, i, j + 1) <= now and read(field, i + 1, j + 1) <= now then return 0 end
  i, j = pointNear(cell, x, y, z)
  return i and math.max(read(field, i, j) - now, 0) / h.kinds[name].scent.lasts or 0
end

-- The x and z of a place a little way up the gradient, or nothing at its top.
function scent.uphill(h, name, x, y, z)
  local field, cell = h.state.scents[name], h.cell
  local i, j, above = pointNear(cell, x, y, z)
  if not (field and i) then return end
  local best, moved = math.max(read(field, i, j), h.state.time), false
  for _ = 1, STRIDES do
    local fromI, fromJ, height = i, j, groundAt(i * cell, j * cell) + above
    for ni = fromI - 1, fromI + 1 do
      for nj = fromJ - 1, fromJ + 1 do
        local ends = read(field, ni, nj)
        if ends > best and open(cell, fromI * cell, height, fromJ * cell, ni, nj, above) then
          i, j, best, moved = ni, nj, ends, true
        end
      end
    end
    if i == fromI and j == fromJ then break end
  end
  if moved then return i * cell, j * cell end
end

local function advance(h, name, i, j, above, ends)
  local field, cell = h.state.scents[name], h.cell
  local ground = groundAt(i * cell, j * cell)
  if not ground or read(field, i, j) > ends then return end -- a stronger front has overtaken it
  ends = ends - h.kinds[name].scent.loss
  for way = 1, 4 do
    local ni, nj = i + DI[way], j + DJ[way]
    if read(field, ni, nj) < ends and open(cell, i * cell, ground + above, j * cell, ni, nj, above) then
      write(h, name, ni, nj, above, ends)
    end
  end
end

local function sweep(h)
  local state, patches = h.state, h.patches
  for _ = 1, math.min(SWEPT_PER_TICK, #patches) do
    h.swept = h.swept % #patches + 1
    local field, key = state.scents[patches[h.swept][1]], patches[h.swept][2]
    if field[key][ENDS] <= state.time then
      field[key], state.patches = nil, state.patches - 1
      patches[h.swept] = patches[#patches]
      patches[#patches] = nil
    end
  end
end

function scent.tick(h)
  local front, now = h.front, h.state.time
  for _ = 1, STEPS_PER_TICK do
    local step = front[front.first]
    if not step or step[6] > now then break end
    front[front.first], front.first = nil, front.first + 1
    advance(h, step[1], step[2], step[3], step[4], step[5])
  end
  sweep(h)
end

-- Lists the patches of a state that has just been put back. Those of another lattice are dropped.
function scent.resume(h)
  local state = h.state
  if state.cell ~= h.cell then state.cell, state.scents, state.patches = h.cell, {}, 0 end
  h.patches = {}
  for name, field in pairs(state.scents) do
    for key in pairs(field) do h.patches[#h.patches + 1] = {name, key} end
  end
  for at = h.front.first, h.front.last do
    state.scents[h.front[at][1]] = state.scents[h.front[at][1]] or {}
  end
end
