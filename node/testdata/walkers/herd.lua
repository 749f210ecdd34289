-- A hosted group's walkers. The first group also sets the rules.
local plan, land, probe = NPL.load("plan.lua"), NPL.load("land.lua"), NPL.load("probe.lua")

return function(number)
  if number == 1 then
    ParaWorld.SetInterest(plan.interest)
    if plan.locales then land.divide() end
  end
  land.build()
  local walkers = {}
  for i = 1, plan.herd do
    walkers[i] = ParaScene.CreateCharacter(("walker%d.%d"):format(number, i), "builtin:biped", "", true)
    land.roam(walkers[i])
    ParaScene.Attach(walkers[i])
  end
  if plan.herd > 0 then probe.own(walkers) end
end
