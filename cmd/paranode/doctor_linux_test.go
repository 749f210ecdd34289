package main

import (
	"encoding/json"
	"strings"
	"testing"

	"paranode/cmd/paranode/internal/netlab"
	"paranode/node"
)

func TestDoctorKnowsEachSituation(t *testing.T) {
	t.Parallel()
	lab := netlab.New(t, netlab.IPv4)
	first := joinIn(lab.Public("first"))
	both := []string{"--bootstrap", first, "--bootstrap", joinIn(lab.Public("second"), "--bootstrap", first)}
	gone := lab.Public("gone").Start("join")
	nobody := []string{"--bootstrap", gone.Await(firstAddr)}
	gone.Stop()
	behind := func(name string, kind netlab.Router) *netlab.Host { return lab.Home(name, kind).Host(name) }
	walled := lab.Public("walled")
	walled.Exec(`table inet wall { chain in { type filter hook input priority 0; iifname "eth0" ct state new drop; }; }`, "nft", "-f", "-")
	forwarded := lab.Home("forwarded", netlab.Ordinary)
	server := forwarded.Host("server")
	forwarded.Forward(server, 4001)

	situations := []struct {
		host  *netlab.Host
		flags []string
		// want is how it can be reached, its NAT, UDP, and its problems.
		want string
	}{
		{lab.Public("public"), both, "direct none works"},
		{server, append([]string{"--port", "4001"}, both...), "direct cone works"},
		{behind("ordinary", netlab.Ordinary), both, "relay cone works"},
		{behind("random", netlab.RandomPorts), both, "relay symmetric works symmetric-nat"},
		{behind("office", netlab.NoUDP), both, "relay symmetric fails symmetric-nat udp"},
		{walled, both, "relay none works firewall"},
		{lab.Public("new"), nil, "unconfirmed unknown untested alone unconfirmed"},
		{behind("lonely", netlab.Ordinary), nil, "lan unknown untested alone router"},
		{behind("misled", netlab.Ordinary), nobody, "lan unknown untested bootstrap router"},
		{lab.Unplugged("unplugged"), nil, "none unknown untested offline"},
		{lab.Public("local"), []string{"--local"}, "local unknown untested"},
	}
	var doctors []*netlab.Process
	for _, s := range situations {
		doctors = append(doctors, s.host.Start(append([]string{"doctor", "--json"}, s.flags...)...))
	}
	for i, s := range situations {
		var found node.Diagnosis
		if err := json.Unmarshal([]byte(doctors[i].Await(`^\{.*\}$`)), &found); err != nil {
			t.Fatal(err)
		}
		got := []string{found.Reachable, found.Reach.NAT, found.UDP}
		words := describeDiagnosis(found)
		for _, problem := range found.Problems {
			got = append(got, problem.Kind)
		}
		if t.Logf("%s:\n%s", s.host.Name, words); strings.Join(got, " ") != s.want || (found.Clocks > 0) != (found.Peers > 0) {
			t.Errorf("%s: got %v, want %s", s.host.Name, got, s.want)
		}
	}
}
