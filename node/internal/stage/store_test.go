package stage

import "testing"

func TestAStoreKeepsCopiesOfData(t *testing.T) {
	player(t, `
		local bag = {"rope", gold = 3}
		ParaStore.Set("save/1", bag)  ParaStore.Set("save/0", false)  ParaStore.Set("best", 12.5)  ParaStore.Set(7, "seven")
		bag.gold = 4  ParaStore.Get("save/1").gold = 5
		say(ParaStore.Get("save/1").gold, ParaStore.Get("save/1")[1], ParaStore.Get("save/0"), ParaStore.Get("7"), ParaStore.Get("none"))
		ParaStore.Set("best", nil)
		say(table.concat(ParaStore.Keys(), ","), table.concat(ParaStore.Keys("save/"), ","))
		say((pcall(ParaStore.Set, "f", print)), (pcall(ParaStore.Set, ("k"):rep(257), 1)), (pcall(ParaStore.Get)))`,
	).want("3 rope false seven nil", "7,save/0,save/1 save/0,save/1", "false false false")
}

func TestAFullStoreRefusesAndStaysAsItWas(t *testing.T) {
	f := files{"main.npl": `
		local part = ("x"):rep(400000)
		ParaStore.Set("a", part)  ParaStore.Set("b", part)  ParaStore.Set("c", "small")
		local ok, why = pcall(ParaStore.Set, "c", part)
		print(ok, why:match("the limit is %d+"), ParaStore.Get("c"))
		ParaStore.Set("a", nil)  ParaStore.Set("c", part)
		print(#ParaStore.Get("c"))`}
	limits := tight
	limits.Memory = 16 << 20
	startWith(t, f, Config{Player: true}, limits).want("false the limit is 1048576 small", "400000")
}

func TestOnlyThePlayersOwnScriptsHaveAStore(t *testing.T) {
	start(t, files{"main.npl": `ParaStore.Get("a")`}, Config{}).wantFault("only scripts on a player's node")
	player(t, `man("o", 5, 0):SetBehavior("b.lua")`, "b.lua", `print(ParaStore)`).finish().want("nil")
	limits := tight
	limits.Memory = 64 << 20
	startWith(t, files{
		"main.npl": `print(NPL.guest("g.lua", {}):call("look"))`, "g.lua": `function look() return type(ParaStore) end`,
	}, Config{Player: true}, limits).want("true nil")
}

func TestSharingRefusesWhatNamesNoWorld(t *testing.T) {
	player(t, `
		for _, worlds in ipairs{"wilds", {"nowhere"}, {true}} do say((pcall(ParaStore.Share, "k", worlds))) end
		say((pcall(ParaStore.Get, "k", "nowhere")), (pcall(ParaStore.Set, "\255readers k", "x")))`,
	).want("false", "false", "false", "false false")
}
