package npl

import "testing"

func TestOrdinaryStylesOfLuaKeepTheirState(t *testing.T) {
	runEdits(t, []edit{
		{"or idiom nested", `G = G or {} G.p = G.p or {} G.cfg = {v=$V} function G.f() return $V end`, `G.p.a = 1`, `print(G.p.a, G.f())`, "1 2"},
		{"config beside state", `G = {cfg={v=$V}, p={}}`, `G.p.a = 1`, `print(G.p.a, G.cfg.v)`, "1 1"},
		{"instance at top", `local C = {} C.__index = C function C:f() return $V end function C.new() return setmetatable({n=0}, C) end o = C.new()`, `o.n = 5`, `print(o.n, o:f())`, "5 2"},
		{"class with counter", `C = {count=0} C.__index = C function C:f() return $V end function C.new() C.count = C.count+1 return setmetatable({}, C) end`, `o = C.new()`, `print(C.count, o:f(), getmetatable(o)==C, C.__index == C)`, "1 2 true true"},
		{"lazy index", `C = {} function C:new() self.__index = self return setmetatable({}, self) end function C:f() return $V end D = C:new() function D:g() return $V end`, `o = D:new()`, `print(o:f(), o:g())`, "2 2"},
		{"local lazy index", `local C = {} function C:new() self.__index = self return setmetatable({}, self) end function C:f() return $V end function mk() return C:new() end`, `o = mk()`, `print(o:f(), mk():f())`, "2 2"},
		{"inline meta", `local C = {} function C:f() return $V end function mk() return setmetatable({}, {__index=C}) end`, `o = mk()`, `print(o:f())`, "2"},
		{"listeners", `L = {} function on(f) L[#L+1] = f end on(function() return $V end) function late() return $V end`, `on(late)`, `print(#L, L[1](), L[2]())`, "2 2 2"},
		{"function keys", `function a() return $V end S = {}`, `S[a] = true`, `print(S[a], next(S)())`, "true 2"},
		{"default meta", `T = setmetatable({}, {__index=function(t,k) return $V end})`, `T.a = 7`, `print(T.a, T.b)`, "7 2"},
		{"proxy", `store = {} T = setmetatable({}, {__index=store, __newindex=store})`, `T.a = 7`, `print(T.a, store.a)`, "7 7"},
		{"sort", `L = {3,1,2}`, `table.sort(L)`, `print(table.concat(L))`, "123"},
		{"pop all", `L = {3,1}`, `table.remove(L) table.remove(L)`, `print(#L)`, "0"},
		{"_G", `x = 1`, `_G.x = 5 _G["y"] = 6`, `print(x, y)`, "5 6"},
		{"items", `Items = {sword={dmg=$V}} bag = {}`, `bag[1] = Items.sword`, `print(bag[1].dmg, bag[1]==Items.sword)`, "2 true"},
		{"spawn points", `grid = {} for i=1,3 do grid[i] = {0,0} end`, `grid[2][1] = 9`, `print(grid[2][1], #grid)`, "9 3"},
		{"local alias of gettable", `local S = commonlib.gettable("A.B") S.list = S.list or {} local list = S.list function add() list[#list+1]=1 return #list end`, `add()`, `print(add(), #commonlib.gettable("A.B").list)`, "2 2"},
		{"lazy global", `function add() seen = seen or {} seen[#seen+1]=1 return #seen end`, `add()`, `print(add())`, "2"},
		{"weak", `W = setmetatable({}, {__mode="k"}) keep = {}`, `keep[1]={} W[keep[1]]=3`, `print(W[keep[1]])`, "3"},
		{"init guard", `if not inited then inited = true n = 0 t = {} end`, `n = 4 t[1]=1`, `print(n, #t)`, "4 1"},
		{"module fn", "M = NPL.load('m.lua')\n-- m.lua --\nlocal M = {n=0} function M.inc() M.n = M.n+1 return M.n..$V end return M", `M.inc()`, `print(M.inc())`, "22"},
		{"module lazily", "function get() return NPL.load('m.lua') end\n-- m.lua --\nlocal M = NPL.export() M.n=0 function M.inc() M.n = M.n+1 return M.n..$V end", `held = get() held.inc()`, `print(held.inc(), held==get())`, "22 true"},
		{"module class", "local P = NPL.load('m.lua') function mk() return P.new() end\n-- m.lua --\nlocal P = {} local mt = {__index=P, __tostring=function() return 's$V' end} function P.new() return setmetatable({}, mt) end function P:f() return $V end return P", `o = mk()`, `print(o:f(), tostring(o))`, "2 s2"},
		{"registry in lib", "local R = NPL.load('m.lua') R.add('a', function() return $V end)\n-- m.lua --\nlocal R = {all={}, hits={}} function R.add(k,f) R.all[k]=f end function R.run(k) R.hits[k]=(R.hits[k] or 0)+1 return R.all[k](), R.hits[k] end return R", `NPL.load('m.lua').run('a')`, `print(NPL.load('m.lua').run('a'))`, "2 2"},
		{"list in lib", "local R = NPL.load('m.lua') table.insert(R.all, {v=$V})\n-- m.lua --\nreturn {all={}}", `x=1`, `local a = NPL.load('m.lua').all print(#a, a[1].v)`, "1 2"},
		{"cancel timer", `n=0 t = NPL.every(1, function() n=n+1 end)`, `ts = {t}`, `print(ts[1]==t)`, "true"},
		{"swap", `a, b = {1}, {2}`, `a, b = b, a`, `print(a[1], b[1])`, "2 1"},
		{"reset to local default", `local fresh = {hp=$V} cur = fresh`, `cur.hp = 9`, `print(cur.hp)`, "9"},
		{"local function state", `local function idle() return $V end local function run() return "r$V" end st = idle function go() st = run end`, `go()`, `print(st())`, "r2"},
	})
}
