package examples

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"paranode/node"
	"paranode/testnet"
)

// train plays bouts as one of the coaches, and gives the folder that it saves.
func train(t *testing.T, mesh *testnet.Mesh, link, name string, bouts int) string {
	p := perform(t, must(mesh.Add(t.Context(), node.Config{})), link, node.PlayOptions{})
	defer p.session.Close()
	for range bouts {
		p.do("use Train")
		time.Sleep(50 * time.Millisecond) // so that keys change between rounds, not at them
		p.steer(fmt.Sprintf(`situation and (NPL.load("coach.lua").%s(situation) or "")`, strings.ToLower(name)))
		p.hears("Your droid knows")
	}
	p.do("type name " + name)
	p.do("use Save my droid")
	return p.save()
}

func TestRemakeTheSampleDroids(t *testing.T) {
	remaking(t, "aiwars", func(t *testing.T, mesh *testnet.Mesh, link string) {
		for _, name := range []string{"Brawler", "Sniper", "Dancer"} {
			ship(t, filepath.Join(train(t, mesh, link, name, 4), "droid.lua"), "aiwars/droids/"+strings.ToLower(name)+".lua")
		}
	})
}

// lastBattle gives the rounds that follow the last card, and that card.
func lastBattle(lines []string) (card string, rounds []string) {
	for _, line := range lines {
		if strings.HasPrefix(line, "Card: ") {
			card, rounds = line, nil
		} else if strings.HasPrefix(line, "Round ") {
			rounds = append(rounds, line)
		}
	}
	return card, rounds
}

// watch waits for the end of a battle of published droids.
func (p performer) watch() (card string, rounds []string) {
	for deadline := time.Now().Add(3 * time.Minute); time.Now().Before(deadline); time.Sleep(time.Second) {
		card, rounds = lastBattle(p.lines())
		if strings.Contains(card, "para://") && len(rounds) > 0 && strings.Contains(rounds[len(rounds)-1], "Checksum") {
			return card, rounds
		}
	}
	p.t.Fatalf("no battle has ended: %q", p.lines())
	return "", nil
}

func TestABattleOfOfflineAuthorsIsTheSameOnThreeNodesAndUnderRun(t *testing.T) {
	var card string
	var want []string
	files := map[string]string{}
	synctest.Test(t, func(t *testing.T) {
		mesh := simulated(t)
		defer mesh.Close()
		keeper := mesh.Nodes()[0]
		arena := must(keeper.Publish(t.Context(), "aiwars", node.PublishOptions{}))
		enter := func(dir string) {
			files[publishAndLeave(t, mesh, keeper, dir).Release] = string(must(os.ReadFile(filepath.Join(dir, "droid.lua"))))
		}
		for _, name := range []string{"Brawler", "Sniper"} {
			dir := train(t, mesh, arena.Link, name, 1)
			manifest := strings.Replace(string(must(os.ReadFile(filepath.Join(dir, "paranode.toml")))), name, "New "+name, 1)
			enter(copyOf(t, dir, map[string]string{"paranode.toml": manifest}))
			if name == "Sniper" {
				enter(copyOf(t, dir, map[string]string{
					"paranode.toml": strings.Replace(manifest, name, "Looper", 1),
					"droid.lua":     "function name() return 'Looper' end\nfunction think() while math.random() < 2 do end end",
				}))
			}
		}

		first := perform(t, must(mesh.Add(t.Context(), node.Config{})), arena.Link, node.PlayOptions{})
		first.do("use Find droids")
		first.hearsAll("New Brawler is on the roster", "New Sniper is on the roster", "New Looper is on the roster")
		for _, item := range []string{"Brawler", "Sniper", "Dancer", "New Brawler", "New Sniper", "New Looper", "Fight"} {
			first.do("use " + item)
			time.Sleep(100 * time.Millisecond)
		}
		card, want = first.watch()
		for range 2 {
			other := perform(t, must(mesh.Add(t.Context(), node.Config{})), arena.Link, node.PlayOptions{})
			other.do("type link " + card)
			if _, got := other.watch(); !slices.Equal(got, want) {
				t.Errorf("another node saw:\n%q\nand the first:\n%q", got, want)
			}
		}
	})
	for _, text := range []string{"Looper forfeits: instruction limit", "Brawler rams", "Sniper shoots"} {
		if !strings.Contains(strings.Join(want, "\n"), text) {
			t.Errorf("no %q in %q", text, want)
		}
	}

	// A run has no network, so it is given copies of the releases that the card names.
	words := strings.Fields(card)
	copies, lineup := map[string]string{}, ""
	for i, link := range words[2:] {
		name := fmt.Sprintf("got/%d.lua", i)
		if copies[name] = files[strings.TrimSuffix(strings.TrimPrefix(link, "para://"), "/droid.lua")]; copies[name] == "" {
			t.Fatalf("%s is not a published release", link)
		}
		lineup += fmt.Sprintf("%q, ", name)
	}
	copies["lineup.lua"] = fmt.Sprintf("return {seed = %s, fighters = {%s}}", words[1], lineup)
	var printed []string
	must(node.Run(t.Context(), copyOf(t, "aiwars", copies), node.RunOptions{Ticks: 2500, Print: func(line string) { printed = append(printed, line) }}))
	if _, got := lastBattle(printed); !slices.Equal(got, want) {
		t.Errorf("run printed:\n%q\nand the nodes:\n%q", got, want)
	}
}
