package apidocs

import (
	"bytes"
	"log/slog"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"paranode/node"
	"paranode/node/internal/stage"
	"paranode/node/internal/worldtest"
)

// classOf names the class that defines each type of the runtime. A library's class has
// the library's name.
var classOf = map[string]string{
	"object": "ParaObject", "uiobject": "ParaUIObject", "asset": "para.Asset", "region": "para.Region",
	"sound": "para.Sound", "watch": "para.Watch", "self": "para.Self",
	"timer": "npl.Timer", "guest": "npl.Guest", "patterns": "npl.Patterns", "class": "commonlib.Class",
	"take": "para.Take", "actions": "npl.Actions", "decisions": "npl.Decisions", "dialogue": "npl.Dialogue",
	"world": "test.World", "player": "test.Player", "expect": "test.Expectation",
}

// api has the names that scripts can use, by class. The globals' is "".
type api map[string]map[string]bool

// add takes names as a vocabulary spells them. The outermost are globals, or else types.
func (a api) add(names []string, global bool) {
	for _, name := range names {
		cut := strings.LastIndexAny(name, ".:")
		if cut < 0 && !global {
			continue
		}
		class := name[:max(cut, 0)]
		if defined, ok := classOf[class]; ok {
			class = defined
		}
		if a[class] == nil {
			a[class] = map[string]bool{}
		}
		a[class][name[cut+1:]] = true
	}
}

func readAPI(t *testing.T) api {
	v, err := stage.Vocabulary()
	if err != nil {
		t.Fatal(err)
	}
	a := api{}
	a.add(v.Globals.Names(), true)
	a.add(v.Behavior.Names(), true)
	a.add(v.Types.Names(), false)
	a.add(v.Builtins.Names(), false)
	a.add(worldtest.Names(), true)
	// The language server knows the rest of Lua, but its os has more than ours.
	a.add([]string{"os"}, true)
	for name := range v.Globals["os"].Members {
		a.add([]string{"os." + name}, true)
	}
	return a
}

func TestEveryNameOfTheRuntimeIsDefined(t *testing.T) {
	defs, runtime := readDefinitions(t), readAPI(t)
	for _, class := range slices.Sorted(maps.Keys(runtime)) {
		defined := defs.of(class)
		for _, name := range slices.Sorted(maps.Keys(runtime[class])) {
			switch _, ok := defined[name]; {
			case ok:
			case class == "":
				t.Errorf("scripts have the global %s: in its area's file in %s, add\n---What it is.\n---@class %[1]s\n%[1]s = {}", name, definitionsDir)
			default:
				t.Errorf("scripts have %s.%s: in its area's file in %s, add\n---@class %[1]s\n---What it does.\n---@field %[2]s fun(…)", class, name, definitionsDir)
			}
		}
	}
}

func TestEveryDefinitionIsInTheRuntime(t *testing.T) {
	defs, runtime := readDefinitions(t), readAPI(t)
	inherited := map[definition]bool{}
	for class, names := range runtime {
		for name, d := range defs.of(class) {
			if inherited[d] = true; !names[name] {
				t.Errorf("%s defines %s for %q, which scripts do not have: remove it", d.file, name, class)
			}
		}
	}
	for _, d := range defs.all {
		if d.isFunction && !inherited[d] && !strings.HasPrefix(d.name, "on") {
			t.Errorf("%s defines %s, but the runtime has no such class: remove it, or name its type in classOf", d.file, d)
		}
	}
}

// takers has, for each class of options, the calls that take it as `options`.
var takers = map[string][]string{
	"para.AnimationOptions": {`obj:PlayAnimation("walk", options)`},
	"para.AudioOptions":     {`ParaAudio.Play("a.wav", options)`},
	"para.ControllerOptions": {`obj:SetController("ranged", options)`, `obj:SetController("patrol", options)`,
		`obj:SetController("wander", options)`},
	"para.CollideOptions":  {`ParaDIS.Collide(obj, options)`},
	"para.DetonateOptions": {`ParaDIS.Detonate(obj, options)`},
	"para.FireOptions":     {`ParaDIS.Fire(obj, options)`},
	"para.InterestOptions": {`ParaWorld.SetInterest(options)`},
	"para.LightOptions":    {`obj:SetLight(options)`},
	"para.PagerOptions":    {`ParaTerrain.SetPager(print, 10, options)`},
	"para.ParticleOptions": {`obj:SetParticles(options)`},
	"para.PlayOptions":     {`ParaAction.Play(obj, "a.action", options)`},
	"para.RecordOptions":   {`ParaAction.Record(obj, options)`},
	"para.SceneOptions":    {`ParaScene.LoadScene("a", "a.wrl", options)`},
	"para.SkyOptions":      {`ParaScene.SetSky(options)`},
	"para.SoundOptions":    {`obj:PlaySound("a.wav", options)`},
	"para.TileOptions":     {`ParaTerrain.SetTile(0, 0, "a.png", options)`},
}

var fieldsAre = regexp.MustCompile(`its fields are ([\w, ]+)`)

// TestOptionsAreThoseThatCallsTake reads them from the error for an unknown one.
func TestOptionsAreThoseThatCallsTake(t *testing.T) {
	defs := readDefinitions(t)
	bases := slices.Collect(maps.Values(defs.bases))
	for _, d := range defs.all {
		if strings.HasPrefix(d.class, "para.") && strings.HasSuffix(d.class, "Options") && takers[d.class] == nil && !slices.Contains(bases, d.class) {
			t.Fatalf("add a call that takes %s to takers", d.class)
		}
	}
	for class, calls := range takers {
		script := "local obj, options = ParaScene.CreateCharacter(''), {unknown = 1}\n"
		for _, call := range calls {
			script += "log(select(2, pcall(function() " + call + " end)))\n"
		}
		var taken []string
		log := run(t, script)
		for _, list := range fieldsAre.FindAllStringSubmatch(log, -1) {
			taken = append(taken, strings.Split(list[1], ", ")...)
		}
		slices.Sort(taken)
		if taken, defined := slices.Compact(taken), slices.Sorted(maps.Keys(defs.of(class))); !slices.Equal(taken, defined) {
			t.Errorf("%s in %s has the fields %v: make them %v, as in:\n%s", class, definitionsDir, defined, taken, log)
		}
	}
}

// run runs a script in a hosted group, which may make the most calls.
func run(t *testing.T, script string) (log string) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{
		"main.npl":      {},
		"host.npl":      {Data: []byte(script)},
		"paranode.toml": {Data: []byte("[groups.host]\nfiles = ['host.npl']\nmain = 'host.npl'\n")},
	}); err != nil {
		t.Fatal(err)
	}
	var logged bytes.Buffer
	if _, err := node.Run(t.Context(), dir, node.RunOptions{Ticks: 1, Log: slog.New(slog.NewTextHandler(&logged, nil))}); err != nil {
		t.Fatal(err)
	}
	return logged.String()
}
