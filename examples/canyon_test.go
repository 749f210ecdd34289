package examples

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"paranode/node"
	"paranode/testnet"
)

// fly races as one of the autopilot's pilots, and gives the folder that it saves and its time.
func fly(t *testing.T, mesh *testnet.Mesh, link, pilot string) (dir, seconds string) {
	p := perform(t, must(mesh.Add(t.Context(), node.Config{})), link, node.PlayOptions{})
	defer p.session.Close()
	p.do("use Race")
	time.Sleep(time.Second)
	p.steer(fmt.Sprintf(`phase ~= "waiting" and table.concat(NPL.load("autopilot.lua")(%q, jet), " ")`, pilot))
	p.hears("You finish in place")
	p.do("type pilot " + pilot)
	p.do("use Save my best run")
	return p.save(), p.eval(`("%.2f"):format(jet.time)`)
}

func TestRemakeTheCanyonsRivals(t *testing.T) {
	remaking(t, "canyon", func(t *testing.T, mesh *testnet.Mesh, link string) {
		for _, pilot := range []string{"hawk", "swift", "dodo"} {
			dir, seconds := fly(t, mesh, link, pilot)
			ship(t, filepath.Join(dir, "run.action"), "canyon/rivals/"+pilot+".action")
			t.Log(pilot, seconds)
		}
	})
}

func TestPublishedRunsAreRacedWhileTheirPilotsAreOffline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		mesh := simulated(t)
		defer mesh.Close()
		keeper := mesh.Nodes()[0]
		canyon := must(keeper.Publish(t.Context(), "canyon", node.PublishOptions{}))
		dir, seconds := fly(t, mesh, canyon.Link, "swift")
		publishAndLeave(t, mesh, keeper, dir)
		// With no entry to declare, these are reached only by their links.
		bad := map[string]string{
			"cheat is turned down: it is impossible": "timer,xpos,ypos,zpos\n0,0,18,0\n40,1800,18,0\n",
			"giant is turned down":                   strings.Repeat("timer,xpos\n", 500_000),
			"noise is turned down":                   "\x00\x01\x02",
		}
		p := perform(t, must(mesh.Add(t.Context(), node.Config{})), canyon.Link, node.PlayOptions{})
		for want, action := range bad {
			folder := copyOf(t, t.TempDir(), map[string]string{"paranode.toml": fmt.Sprintf("name = %q", strings.Fields(want)[0]), "run.action": action})
			p.do("type link " + publishAndLeave(t, mesh, keeper, folder).Link)
			p.hears(want)
		}

		p.do("use Find rivals")
		p.hears("swift joins the race, with " + seconds + " s.")
		p.do("use Race")
		time.Sleep(45 * time.Second)
		const finished = `(function()
			local count = 0
			for place = 1, 8 do
				local ghost = ParaScene.GetObject("ghost " .. place)
				if ghost:IsValid() and ghost:GetPosition() >= 1800 then count = count + 1 end
			end
			return count
		end)()`
		if got := p.eval(finished); got != "4" {
			t.Errorf("%s ghosts have finished, and not the three that ship and the stranger's", got)
		}
	})
}
