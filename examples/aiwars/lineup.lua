-- The battle that the arena opens with. Fighters are paths or links.
return {seed = 1, fighters = {"droids/brawler.lua", "droids/sniper.lua", "droids/dancer.lua"}}
