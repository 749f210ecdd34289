package node_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"paranode/node"
)

const (
	counting = "count = 0\nNPL.this(function()\n  count = count + 1\n  NPL.reply({count = count})\nend)\n"
	// estate is a manifest of two groups, a and b.
	estate = "-- paranode.toml --\npublic = ['**']\ngroups.b.files = ['b']\ngroups.a.files = ['a']\n"
)

// settle publishes a/used.npl and a/other.npl, which get state, and a/idle.npl, which does not.
func settle(t *testing.T, host *peer) (dir, name string) {
	dir = folder(t, "-- a/used.npl --\n"+counting+"-- a/other.npl --\n"+counting+"-- a/idle.npl --\n"+estate)
	name = host.publish(dir).Name
	for _, neuron := range []string{"/a/used.npl", "/a/used.npl", "/a/other.npl"} {
		must(host.Ask(t.Context(), name+neuron, []byte(`{}`)))
	}
	return dir, name
}

func (p *peer) refuses(dir string, texts ...string) error {
	p.t.Helper()
	_, err := p.Publish(p.t.Context(), dir, node.PublishOptions{})
	expectError(p.t, err, texts...)
	return err
}

func TestPublishRefusesToOrphanStateAndGivesTheLinesToAdd(t *testing.T) {
	host := newMesh(t).add()
	dir, name := settle(t, host)
	rename(t, dir, "a/used.npl", "a/zoë's.npl")
	rename(t, dir, "a/idle.npl", "a/blank.npl")
	rename(t, dir, "a/other.npl", "b/other.npl")
	write(t, dir, "-- a/zoë's.npl --\n-- counts\n"+counting)
	const lines = "[state]\n\"a/other.npl\" = \"keep\"\n\"a/used.npl\" = \"a/zoë's.npl\"\n"
	err := host.refuses(dir, `a/used.npl has state in group "a", and its file is gone`)
	if got := regexp.MustCompile(`(?m)^\[state\]\n(".*\n)+`).FindString(err.Error()); got != lines {
		t.Fatalf("got %v", err)
	}
	write(t, dir, estate+lines)
	host.publish(dir)
	host.expectReply(name+"/a/zoë's.npl", `{}`, `{"count":3}`)
	host.expectReply(name+"/b/other.npl", `{}`, `{"count":1}`)
	if back := must(host.Rollback(t.Context(), dir, "")); !slices.Equal(back.Dormant, []string{"b/other.npl"}) {
		t.Errorf("got %+v", back)
	}
	host.expectReply(name+"/a/used.npl", `{}`, `{"count":4}`)
}

func TestStateCannotLeaveItsGroupOrJoinOtherState(t *testing.T) {
	host := newMesh(t).add()
	dir, _ := settle(t, host)
	for manifest, want := range map[string]string{
		"groups.b.files = ['a']":                               "its group is gone",
		"groups.a.files = ['a/other.npl']\n[state]":            "it moves to the players' nodes\nSay what becomes of it, under [state]",
		"groups.b.files = ['a']\nstate.'a/other.npl' = 'drop'": `"a/used.npl" = "keep"`,
	} {
		write(t, dir, "-- paranode.toml --\n"+manifest)
		_ = host.refuses(dir, want)
	}
	rename(t, dir, "a/used.npl", "b/new.npl")
	for line, want := range map[string]string{
		`"a/used.npl" = "b/new.npl"`:   `paranode.toml:5: state: b/new.npl cannot take the state of a/used.npl: it is not in group "a"`,
		`"a/used.npl" = "a/other.npl"`: "it has state of its own",
	} {
		write(t, dir, estate+"[state]\n"+line)
		_ = host.refuses(dir, want)
	}
	rename(t, dir, "a/other.npl", "a/new.npl")
	write(t, dir, estate+"[state]\n'a/used.npl' = 'a/new.npl'\n'a/other.npl' = 'a/new.npl'")
	_ = host.refuses(dir, "it takes that of a/other.npl")
}

func TestANeuronOfAGroupThatRunsElsewhereIsAssumedToHaveState(t *testing.T) {
	m := newMesh(t)
	author, dir := m.add(), folder(t, counterWorld+`hosts = ["`+m.add().ID()+`"]`+"\n-- server/idle.npl --\n-- own.npl --")
	author.publish(dir)
	rename(t, dir, "server/idle.npl", "server/old/idle.npl")
	rename(t, dir, "own.npl", "mine.npl")
	if err := author.refuses(dir, "server/idle.npl may have state", `"server/idle.npl" = "server/old/idle.npl"`); strings.Contains(err.Error(), "own.npl") {
		t.Errorf("got %v", err)
	}
}

func TestKeptStateAndThatWhichARollbackLeavesComeBackButDroppedStateDoesNot(t *testing.T) {
	host := newMesh(t).add()
	dir, name := settle(t, host)
	if err := os.RemoveAll(filepath.Join(dir, "a")); err != nil {
		t.Fatal(err)
	}
	write(t, dir, "-- a/new.npl --\n-- unlike the others\n"+counting+estate+"[state]\n'a/used.npl' = 'keep'\n'a/other.npl' = 'drop'")
	host.publish(dir)
	host.expectReply(name+"/a/new.npl", `{}`, `{"count":1}`)
	if back := must(host.Rollback(t.Context(), dir, "")); !slices.Equal(back.Dormant, []string{"a/new.npl"}) {
		t.Errorf("got %+v", back)
	}
	host.expectReply(name+"/a/used.npl", `{}`, `{"count":3}`)
	host.expectReply(name+"/a/other.npl", `{}`, `{"count":1}`)
	must(host.Rollback(t.Context(), dir, ""))
	host.expectReply(name+"/a/new.npl", `{}`, `{"count":2}`)
}
