package node

import (
	"testing"

	"paranode/node/internal/lan"
)

func TestANeighboursWordsCannotBendALink(t *testing.T) {
	const name = "k51qzi5uqu5dhav46pv5jtwypevcclphl8j7ligfcszyh12iakj4bnzh6wled2"
	got := mergeOffers([]lan.Offer{
		{Addr: "/first", Worlds: []lan.World{{Namespace: name, Title: "inn"}, {Namespace: name + "?peer=/ip4/11.1.0.2/tcp/1"}, {Namespace: name + "/x"}, {}}},
		{Addr: "/second", Worlds: []lan.World{{Namespace: name, Title: "other", Players: 3}, {Namespace: name}}},
	})
	want := NearbyWorld{Title: "inn", Name: name, Link: "para://" + name + "?peer=/first&peer=/second", Players: 3}
	if len(got) != 1 || got[0] != want {
		t.Errorf("got %+v", got)
	}
}
