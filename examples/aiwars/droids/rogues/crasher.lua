-- Fails once it is hurt.
function think(situation) return situation.hurt and situation.plan.b or "rest" end
