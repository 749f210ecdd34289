-- The player's own droid, before it is saved. The arena hands it its brain.
function name() return "Yours" end
function think(situation) return (decisions.choose(brain, situation)) end
