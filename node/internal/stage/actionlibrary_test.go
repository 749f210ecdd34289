package stage

import (
	"fmt"
	"strings"
	"testing"
)

const libraries = `local act, decisions, dialogue = NPL.load("builtin:actions"), NPL.load("builtin:decisions"), NPL.load("builtin:dialogue") ` +
	`_G.act, _G.decisions, _G.dialogue = act, decisions, dialogue ` +
	`function mark(text) return function(actor) say(text, ParaWorld.Time(), (actor:GetPosition())) end end ` +
	`stride = act.play("line.action", {relative = true}) `

func TestPlans(t *testing.T) {
	for plan, want := range map[string]string{
		`{"line.action", mark "a", 0.5, mark "b"}`:                                                                         "a 1 14|b 1.5 14|finished",
		`{act.times(2, {act.times(2, stride), mark "lap"})}`:                                                               "lap 2 8|lap 4 16|finished",
		`{act.parallel{stride, {2, mark "a"}, act.as(me, {0.5, mark "me"})}, mark "b"}`:                                    "me 0.5 0|a 2 4|b 2 4|finished",
		`{act.first{act.loop(stride), 1.5}, mark "a", 1, mark "b"}`:                                                        "a 1.5 6|b 2.5 6|finished",
		`act.times(2, {act.branch(function(a) return a:GetPosition() > 1 end, mark "y", stride)})`:                         "y 1 4|finished",
		`act.unless(function(a) return a:GetPosition() > 4.95 end, act.loop(stride), mark "cut")`:                          "cut 1.25 5|finished",
		`act.unless(function() end, 1, mark "cut")`:                                                                        "finished",
		`{act.walk(2, 0, 5), function(a) say(a:GetPosition()) return act.say("Hi", 1) end}`:                                "2 0 5|finished",
		`{act.times(100000, function() end), act.first{act.loop{}, 1}, mark "a"}`:                                          "a 1 0|finished",
		`{function() run:interrupt{1, mark "in"} end, mark "out"}`:                                                         "in 1 0|out 1 0|finished",
		`{function() NPL.after(0.5, function() run:interrupt{1, mark "in"} end) end, act.parallel{stride, 1}, mark "out"}`: "in 1.5 2|out 2 4|finished",
		`{function() NPL.after(0.5, function() run:stop() end) end, stride, mark "never"}`:                                 "stopped",
		`{function() act.perform(hero, mark "other") end, mark "never"}`:                                                   "interrupted|other 0 0",
		`{ParaScene.Delete, stride}`:                                                                                       "stopped",
	} {
		t.Run(plan, func(t *testing.T) {
			acting(t, libraries).exec(`me = ParaScene.GetPlayer() run = act.perform(hero, ` + plan + `, {onend = say})`).finish().want(strings.Split(want, "|")...)
		})
	}
}

func TestChanceFollowsTheSeedAndTheWeights(t *testing.T) {
	lots := func(seed int) string {
		d := acting(t, libraries)
		d.exec(fmt.Sprintf(`local s = "" local function add(c) return function() s = s .. c end end
			act.perform(hero, {act.times(400, act.chance{{3, add "a"}, {0, add "z"}, {1, add "b"}}), act.vary("line.action", {speed = {1, 2}}),
				function() say(s, ParaWorld.Time()) end}, {seed = %d})`, seed)).finish()
		return strings.Join(d.lines, "")
	}
	if one := lots(1); one != lots(1) || one == lots(2) || strings.Contains(one, "z") || strings.Count(one, "a") < 270 || strings.Count(one, "a") > 330 {
		t.Errorf("seed 1 gives %s, and seed 2 %s", one, lots(2))
	}
}

func TestATopLevelsPlanStartsOverAtAReload(t *testing.T) {
	d := acting(t, libraries+`act.perform(hero, act.loop{stride, function() say("old") end})`)
	d.ticksOf(60).want("old")
	d.edit(`"old"`, `"new"`).ticksOf(90).want("new", "new")
}

func TestABrainChoosesByRulesAndThenByExamples(t *testing.T) {
	d := acting(t, libraries+`brain = {default = "idle", rules = {{when = {hp = {below = 3}, cornered = false}, choose = "flee"}}}
		function choose(hp, distance, foe) return decisions.choose(brain, {hp = hp, distance = distance, foe = foe or "rat"}) end`)
	d.says(`choose(9, 1)`, "idle default").says(`choose(2, 1)`, "flee rule")
	d.exec(`for _, e in ipairs{{1, "rat", "bite"}, {300, "rat", "shoot"}, {900, "rat", "close"}, {1, "bear", "hide"}, {800, "bear", "hide"}} do
		decisions.teach(brain, {hp = 9, distance = e[1], foe = e[2]}, e[3]) end`)
	d.says(`choose(8, 40), choose(5, 350), choose(9, 2000), choose(9, 300, "bear")`, "bite shoot close hide example")
	d.exec(`decisions.teach(brain, {hp = 9, distance = 1, foe = "rat"}, "kick")`)
	d.says(`#brain.examples, choose(9, 1)`, "5 kick example")
	d.exec(`brain.odd = {["end"] = "a\"\n\0é", [2.5] = 0.1 + 0.2} text = decisions.export(brain) brain = loadstring(text)()`)
	d.says(`decisions.export(brain) == text, brain.odd[2.5] == 0.1 + 0.2, #brain.odd["end"], choose(5, 350)`, "true true 6 shoot example")
	d.says(`why(decisions.choose, {examples = {5}}, {}):match("example 1 must"), why(decisions.choose, {}, {a = 0/0}):match("finite")`, "example 1 must finite")
	d.exec(`brain = {} for i = 1, 1000 do local s = {} for f = 1, 32 do s["f" .. f] = i * f end brain[i] = {situation = s, choice = i} end
		say(decisions.choose({examples = brain}, brain[77].situation))`).want("77 example")
}

func TestAnEngineActsOnItsChoicesAndLearns(t *testing.T) {
	d := acting(t, libraries+`brain = {default = "go", rules = {{when = {x = {atleast = 6}}, choose = "rest"}}}
		engine = decisions.engine{brain = brain, actor = hero, sense = function(a) return {x = a:GetPosition()} end, onchoice = say,
			actions = {go = stride, rest = act.loop(1), dance = act.loop(1)}}`)
	d.run(4).want("go", "go", "rest")
	d.exec(`brain.rules = nil engine:teach("dance")`).run(1).want("dance")
	d.exec(`engine:stop() decisions.serve(brain) NPL.ask("main.npl", {situation = {x = 5}}, function(r) say(r.choice, r.why) end)`).finish().want("dance example")
}

func TestDialogue(t *testing.T) {
	d := acting(t, libraries+`talk = {}
		for _, line in ipairs{
			{{"where is the inn", "I need a bed"}, "inn", {next = "offer"}}, {"where is the blacksmith", "smith"}, {"hello", "hi"},
			{"what is your name", "name"}, {"do you sell swords", "swords"}, {"yes", "yes what"},
			{"yes", "follow", {context = "offer"}}, {"*", "yes or no", {context = "offer", next = "offer"}},
			{"Где гостиница?", "ru inn"}, {"Где кузнец?", "ru smith"}, {"旅馆在哪里", "zh inn"}, {"铁匠在哪里", "zh smith"},
			{"Καλημέρα", "el"}, {"مرحبا", "ar"}, {"नमस्ते", "hi2"}, {"Straße", "de"}, {"ありがとう", "ja"},
		} do dialogue.teach(talk, unpack(line)) end
		talk = loadstring(dialogue.export(talk))()`)
	for said, want := range map[string]string{
		`"WHERE is the inn?!"`: "inn offer", `"Excuse me, could you tell me where I can find the inn"`: "inn offer", `"inn?"`: "inn offer",
		`"where's the blaksmith"`: "smith nil", `"ｈｅｌｌｏ there, friend"`: "hi nil", `"What's your name?"`: "name nil",
		`"are you selling a sword"`: "swords nil", `"where is the castle"`: "nil nil", `"what is the time"`: "nil nil", `""`: "nil nil", `"\255\128?"`: "nil nil",
		`"Yes!"`: "yes what nil", `"yes please", "offer"`: "follow nil", `"perhaps", "offer"`: "yes or no offer", `"hello", "offer"`: "hi nil",
		`"как найти ГОСТИНИЦУ"`: "ru inn nil", `"где тут кузнец"`: "ru smith nil", `"где река"`: "nil nil", `"请问，旅馆在哪儿？"`: "zh inn nil",
		`"ΚΑΛΗΜΕΡΑ"`: "el nil", `"مَرْحَبًا"`: "ar nil", `"नमस्ते जी"`: "hi2 nil", `"STRASSE"`: "de nil", `"どうもありがとう！"`: "ja nil",
	} {
		if d.exec(`local response, next = dialogue.respond(talk, ` + said + `) say(response, next)`); strings.Join(d.lines, "") != want {
			t.Errorf("%s: got %q, want %s", said, d.lines, want)
		}
		d.lines = nil
	}
}

func TestDialogueIsLearntFromTakes(t *testing.T) {
	d := acting(t, libraries+`talk = {}
		function answer(said) return (dialogue.respond(talk, said)) end
		function take(actor, rows) return "timer;" .. actor .. ".say\n" .. rows end`)
	d.says(`dialogue.learn(talk, {
		take("guest", "0;nil\n40;Where is the inn?\n80;nil\n600;...\n700;Is it dear?\n2400;Goodbye\n"),
		take("Host", "0;Welcome\n100;By the well.\n520;Turn left.\n640;Eh?\n2000;Nice weather\n2440;Farewell\n")}, "host")`, "2")
	d.says(`answer("the inn, please"), answer("is it dear"), answer("goodbye!"), answer("welcome")`, "By the well. Turn left. nil Farewell nil")
	d.says(`why(dialogue.learn, talk, "junk", "host"):match("bad action")`, "bad action")
}

func TestTheMostLinesCanBeTaughtAndAnsweredInOneActivation(t *testing.T) {
	acting(t, libraries).exec(`local talk = {}
		for i = 1, 2000 do dialogue.teach(talk, "tell me about the treasure number " .. i, i) end
		say((dialogue.respond(talk, "about treasure 1234")), why(dialogue.teach, talk, "more", 1))`).want("1234 talk has 2000 lines, which is the limit")
}
