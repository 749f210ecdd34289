package node_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"paranode/node"
)

const purse = "/a/purse.npl"

// bankWorld has a player ask 400 times, and say whether each answer came and counted once.
func bankWorld(a, b string) string {
	return `
sent, answers, seen = 0, 0, {}
NPL.this(function()
  sender = NPL.every(0.05, function()
    sent = sent + 1
    NPL.ask("a/purse.npl", {by = 1}, function(reply, err)
      if not reply then print("error: " .. err) elseif seen[reply.count] then print("twice") else seen[reply.count] = true end
      answers = answers + 1
      if answers == 400 then print("counted " .. #seen) end
    end, 120)
    if sent == 400 then sender:cancel() end
  end)
end)
-- a/purse.npl --
count = 0
NPL.this(function()
  count = count + (msg.by or 0)
  NPL.reply({count = count, host = NPL.nid()})
end)
-- a/other.npl --
-- b/other.npl --
-- paranode.toml --
name = "bank"
public = ["a/purse.npl"]

[groups.a]   # the first
files = ["a/**"]
` + a + `

[groups.b]
files = [
  "b/**",  # all of it
]
` + b + "\n"
}

func pinnedOn(p *peer) string { return fmt.Sprintf("durable = true\nhosts = [%q]", p.ID()) }

func (p *peer) deploy(world string, move node.DeployOptions) node.Deployment {
	p.t.Helper()
	done, err := p.Deploy(p.t.Context(), world, move)
	if err != nil {
		p.t.Fatal(err, p.log.all())
	}
	return done
}

func purseTo(group string) node.DeployOptions {
	return node.DeployOptions{Path: purse[1:], ToGroup: group}
}

func (p *peer) expectPurse(name string, by, count int, host *peer) {
	p.t.Helper()
	p.expectReply(name+purse, fmt.Sprintf(`{"by":%d}`, by), fmt.Sprintf(`{"count":%d,"host":%q}`, count, host.ID()))
}

func manifestOf(dir string) string {
	return string(must(os.ReadFile(filepath.Join(dir, "paranode.toml"))))
}

func TestANeuronMovesBetweenGroupsAndNodesWhileAPlayerCounts(t *testing.T) {
	onSimulatedMesh(t, func(t *testing.T, m *mesh) {
		author, other, player := m.add(), m.add(), m.add()
		dir := folder(t, bankWorld("", fmt.Sprintf("hosts = [%q]", other.ID())))
		name, original := author.publish(dir).Name, manifestOf(dir)
		other.pin("para://" + name)
		_, printed := player.play("para://" + name)
		for _, group := range []string{"b", "a", "b", "a"} {
			time.Sleep(2 * time.Second)
			if done := author.deploy(name, purseTo(group)); done.Manifest != manifestOf(dir) || len(done.Notes) != 1 {
				t.Errorf("got %+v", done)
			}
		}
		if got := manifestOf(dir); got != original {
			t.Errorf("moving back gave\n%s", got)
		}
		for _, group := range []string{"new", "b", "new", "a", "b"} {
			author.deploy(dir, purseTo(group))
		}
		printed.expect("counted 400")
		player.expectPurse(name, 0, 400, other)
	})
}

func TestStateFollowsAManifestEditedByHandThroughACrashOfEitherHost(t *testing.T) {
	for step := range 4 {
		t.Run(fmt.Sprint(step), func(t *testing.T) {
			onSimulatedMesh(t, func(t *testing.T, m *mesh) {
				author, player, hosts := m.add(), m.add(), []*peer{m.add(), m.add()}
				dir := folder(t, bankWorld(pinnedOn(hosts[0]), pinnedOn(hosts[1])))
				name := author.publish(dir).Name
				hosts[0].pin("para://" + name)
				hosts[1].pin("para://" + name)
				_, printed := player.play("para://" + name)
				time.Sleep(2 * time.Second)
				write(t, dir, "-- paranode.toml --\n"+strings.NewReplacer(`"a/**"`, `"a/other.npl"`, `"b/**"`, `"b", "a/purse.npl"`).Replace(manifestOf(dir)))
				var publishing sync.WaitGroup
				publishing.Go(func() { author.publish(dir) })
				time.Sleep(time.Duration(120+step/2*80) * time.Millisecond)
				m.kill(hosts[step%2])
				time.Sleep(time.Second)
				hosts[step%2].Node = must(m.Restart(t.Context(), hosts[step%2].Node))
				publishing.Wait()
				printed.expect("counted 400")
				player.expectPurse(name, 0, 400, hosts[1])
			})
		})
	}
}

func TestAGroupMovesToANodeThatHasPinnedTheWorld(t *testing.T) {
	for _, placement := range []string{"", roamingDurable} {
		onSimulatedMesh(t, func(t *testing.T, m *mesh) {
			author, other, player := m.add(), m.add(), m.add()
			dir := folder(t, bankWorld(placement, ""))
			name, original := author.publish(dir).Name, manifestOf(dir)
			_, err := author.Deploy(t.Context(), name, node.DeployOptions{Group: "a", ToNode: other.ID()})
			if expectError(t, err, "has not pinned", "paranode pin 'para://"+name); manifestOf(dir) != original {
				t.Error("a refusal changed the manifest")
			}
			other.pin("para://" + name)
			_, printed := player.play("para://" + name)
			for _, host := range []*peer{other, author} {
				time.Sleep(3 * time.Second)
				if done := author.deploy(name, node.DeployOptions{Group: "a", ToNode: host.ID()}); len(done.Notes) > 0 || done.Name != name {
					t.Errorf("got %+v", done)
				}
				if got := must(player.Ask(t.Context(), name+purse, []byte(`{}`))); !strings.Contains(string(got), host.ID()) {
					t.Errorf("got %s from another than %s", got, host.ID())
				}
			}
			if printed.expect("counted 400"); placement == "" && manifestOf(dir) != original {
				t.Errorf("moving back gave\n%s", manifestOf(dir))
			}
		})
	}
}

func TestAGroupThatNobodyWritesToIsSeenToHaveMoved(t *testing.T) {
	onSimulatedMesh(t, func(t *testing.T, m *mesh) {
		author, other := m.add(), m.add()
		// A second group on the author's node would link to it, and so learn its host.
		name := author.publish(folder(t, "\n-- a.npl --\n-- paranode.toml --\ngroups.a = {files = ['a.npl']}")).Name
		other.pin("para://" + name)
		began := time.Now()
		if done := author.deploy(name, node.DeployOptions{Group: "a", ToNode: other.ID()}); len(done.Notes) > 0 || time.Since(began) > 3*time.Second {
			t.Errorf("got %q after %v", done.Notes, time.Since(began))
		}
	})
}

func TestStateWaitsInItsGroupWhileItsNeuronIsThePlayers(t *testing.T) {
	onSimulatedMesh(t, func(t *testing.T, m *mesh) {
		author := m.add()
		name := author.publish(folder(t, bankWorld("", ""))).Name
		author.expectPurse(name, 5, 5, author)
		if notes := author.deploy(name, purseTo("")).Notes; !strings.Contains(notes[0], `lies unused in group "a"`) {
			t.Errorf("got %q", notes)
		}
		author.deploy(name, purseTo("a"))
		author.expectPurse(name, 1, 6, author)

		// The group is removed with that state, which must not pass for the latest when it is back.
		for _, group := range []string{"new", "", "b"} {
			author.deploy(name, purseTo(group))
		}
		author.expectPurse(name, 100, 100, author)
		author.deploy(name, purseTo("new"))
		author.expectPurse(name, 1, 101, author)
	})
}

func TestAMoveThatFailsToLoadIsTakenBackWithTheManifest(t *testing.T) {
	onSimulatedMesh(t, func(t *testing.T, m *mesh) {
		author, dir := m.add(), folder(t, bankWorld(`main = "a/other.npl"`, ""))
		write(t, dir, "-- a/other.npl --\nassert(NPL.call(string.lower('A/PURSE.NPL'), {}) == 0, 'no purse')")
		name, original := author.publish(dir).Name, manifestOf(dir)
		author.expectPurse(name, 5, 5, author)
		_, err := author.Deploy(t.Context(), name, purseTo("b"))
		if expectError(t, err, "no purse"); manifestOf(dir) != original {
			t.Errorf("it left\n%s", manifestOf(dir))
		}
		author.expectPurse(name, 1, 6, author)
	})
}

func TestADeployThatIsRefusedLeavesTheFolderAndTheState(t *testing.T) {
	onSimulatedMesh(t, func(t *testing.T, m *mesh) {
		author := m.add()
		dir := folder(t, bankWorld(`main = "a/other.npl"`, `main = "b/other.npl"`)+"-- edits.npl --\n")
		name, original := author.publish(dir).Name, manifestOf(dir)
		author.expectPurse(name, 5, 5, author)
		refuses := func(move node.DeployOptions, texts ...string) {
			t.Helper()
			_, err := author.Deploy(t.Context(), name, move)
			if expectError(t, err, texts...); manifestOf(dir) != original {
				t.Errorf("it left\n%s", manifestOf(dir))
			}
		}
		refuses(node.DeployOptions{Path: "main.npl", ToGroup: "a"}, "the players' main neuron")
		refuses(node.DeployOptions{Path: "a/other.npl"}, `the main neuron of group "a"`)
		refuses(node.DeployOptions{Path: "edits.npl", ToGroup: "a"}, "the editor's file")
		refuses(node.DeployOptions{Path: "a/none.npl"}, "there is no file")
		refuses(purseTo(strings.Repeat("long", 20)), "a group's name")
		refuses(node.DeployOptions{Group: "c", ToNode: author.ID()}, "no such group")
		refuses(node.DeployOptions{Group: "a", ToNode: "nobody"}, "not a peer ID")
		refuses(node.DeployOptions{}, "bad request")
		write(t, dir, "-- half done.npl --\n")
		refuses(purseTo("b"), "not published (half done.npl)")
		author.expectPurse(name, 1, 6, author)
	})
}

func TestDeployUnderDevMakesOneRelease(t *testing.T) {
	author, dir := newMesh(t).add(), folder(t, bankWorld("", "")+"-- main.npl~ --\n")
	ctx, stop := context.WithCancel(t.Context())
	saves := make(chan node.Publication, 16)
	var developing sync.WaitGroup
	defer developing.Wait()
	defer stop()
	developing.Go(func() {
		_ = author.Develop(ctx, dir, node.DevelopOptions{Report: func(p node.Publication, _ error) { saves <- p }})
	})
	first := <-saves
	author.expectPurse(first.Name, 5, 5, author)
	done := author.deploy(dir, purseTo("b"))
	if seen := <-saves; done.Seq != first.Seq+1 || seen.Version != done.Version {
		t.Errorf("after %v, deploy made %v and dev saw %v", first.Version, done.Version, seen.Version)
	}
	author.expectPurse(first.Name, 1, 6, author)
	_, err := author.Deploy(t.Context(), dir, node.DeployOptions{Group: "a", ToNode: author.ID()})
	expectError(t, err, "dev --live")
}
