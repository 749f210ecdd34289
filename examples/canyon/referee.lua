-- Times a run by flying its recorded keys again. Gives the seconds, or nil and why it is turned down.
local course = NPL.load("course.lua")
local referee = {MAX_SECONDS = 120}
local MAX_BYTES, TOLERANCE = 100000, 0.01
local TRACKS = {xpos = true, ypos = true, zpos = true, xrot = true, yrot = true, zrot = true, airborne = true, keys = true}

local function at(jet, sample)
  return math.abs(sample.xpos - jet.x) + math.abs(sample.ypos - jet.y) + math.abs(sample.zpos - jet.z) < TOLERANCE
end

local function time(action)
  if #action > MAX_BYTES then error(("it is too large: %d bytes, of %d"):format(#action, MAX_BYTES), 0) end
  local run, why = ParaAction.Describe(action)
  if not run then error("it is broken: " .. why, 0) end
  if run.seconds > referee.MAX_SECONDS then error("it is longer than " .. referee.MAX_SECONDS .. " s", 0) end
  if #run.actors ~= 1 then error("it is not of one jet", 0) end
  for _, track in ipairs(run.tracks[run.actors[1]]) do
    if not TRACKS[track] then error("it records more than a flight: " .. track, 0) end
  end
  local jet = course.start()
  for tick = 0, run.ticks - 1 do
    local sample = ParaAction.Sample(action, tick * course.STEP)
    if not (sample.xpos and sample.ypos and sample.zpos) then error("it is broken: it has no position", 0) end
    -- A busy machine skips a tick now and then, and the jet stands still for it.
    if not at(jet, sample) then
      course.fly(jet, tostring(sample.keys))
      if not at(jet, sample) then error(("it is impossible: at %.1f s its keys do not fly it there"):format(tick * course.STEP), 0) end
      if jet.finished then return jet.time end
    end
  end
  error("it does not reach the finish", 0)
end

function referee.time(action)
  local ok, result = pcall(time, action)
  if ok then return result end
  return nil, result
end

return referee
