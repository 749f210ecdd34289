package main

// models lists each folder's models by name.
var models = map[string]map[string]func(pen){
	"kit": {
		"hero": hero, "dog": dog, "horse": horse,
		"bow": floating(bow), "arrow": arrow, "bolt": bolt, "lantern": floating(lantern), "marker": floating(marker), "chevron": chevron,
		"key": floating(ruinKey), "potion": floating(potion), "heart": floating(bellHeart),
		"oak": broadleaf(0x3f8343, lime, 1), "maple": broadleaf(rust, gold, 0.9), "birch": birch, "pine": pine,
		"bush": bush, "rock": rock, "boulder": boulder, "grass": grass, "flowers": flowers, "reeds": reeds,
		"mushrooms": mushrooms, "stump": stump, "log": fallenLog,
		"barrel": barrel, "crate": crate, "chest": chest, "signpost": signpost, "campfire": campfire, "torch": torch,
		"fence": fence, "jetty": jetty, "boat": boat, "water": water, "portal": portal,
	},
	"village": {
		"elder": elder, "shopkeeper": shopkeeper, "farmer": farmer, "maid": maid, "thief": bandit, "hen": hen,
		"cottage": cottage, "house": house, "inn": inn, "smithy": smithy, "stall": stall, "stable": stable,
		"well": well, "windmill": windmill, "tower": tower, "bell": bell, "gate": villageGate,
		"lamp": lamp, "wall": lowWall, "plot": plot, "cart": cart, "hay": hay, "bench": bench, "bunting": bunting,
		"wheat": bed(7, wheat), "cabbages": bed(4, cabbage), "pumpkins": bed(3, pumpkin),
		"scarecrow": scarecrow, "coop": coop, "namestone": nameStone, "paving": paving, "path": cobbles,
		"block_stone": masonBlock(granite, mortar, 0.9), "block_brick": masonBlock(terracotta, linen, 0.55),
		"block_wood": woodBlock, "block_leaf": leafBlock, "block_roof": roofBlock, "block_glow": glowBlock,
	},
	"wilds": {
		"ranger": ranger, "bandit": bandit, "archer": archer, "chief": chief, "deer": deer, "rabbit": rabbit, "wolf": wolf,
		"tent": tent, "bandit_tent": banditTent, "palisade": palisade, "lookout": lookout, "banner": banner,
		"deadtree": deadTree, "lilies": lilies,
		"ruin_wall": ruinWall, "ruin_pillar": column(3, true), "ruin_stump": column(1, false), "ruin_floor": ruinFloor,
	},
	"dungeon": {
		"skeleton": skeleton, "caster": caster, "guardian": guardian,
		"floor": dungeonFloor, "wall": dungeonWall, "arch": dungeonArch, "pillar": pillar, "sconce": sconce,
		"portcullis": portcullis, "plate": plate, "crystals": crystals, "altar": altar, "brazier": brazier,
		"bones": bones, "rubble": rubble, "tomb": tomb, "candles": candles, "urns": urns,
		"tapestry": tapestry, "statue": statue, "sigil": sigil,
	},
}
