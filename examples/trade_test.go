package examples

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"paranode/node"
	"paranode/testnet"
)

func TestEachOfTheTradingWorldsRunsAlone(t *testing.T) {
	for dir, want := range map[string]string{"trade/orchard": "4 kinds of fruit for sale\n", "trade/traveller": "No shop is open. Try again later.\n"} {
		if got := run(t, dir); got != want {
			t.Errorf("%s printed:\n%swant:\n%s", dir, got, want)
		}
	}
}

func TestATravellerTradesWithAShopThatItHasNeverHeardOf(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// The mesh's first node is all that the other two are told of.
		mesh := must(testnet.Simulate(t.Context(), 1, testnet.Link{RoundTrip: 100 * time.Millisecond}))
		defer mesh.Close()
		grower := strictNode(t, mesh)
		orchard := must(grower.Publish(t.Context(), "trade/orchard", node.PublishOptions{}))
		wanderer := strictNode(t, mesh)
		road := must(wanderer.Publish(t.Context(), "trade/traveller", node.PublishOptions{}))
		if known := wanderer.Status().Namespaces; len(known) != 1 || known[0].Name == orchard.Name {
			t.Fatalf("the traveller's node knows of %+v", known)
		}

		c := &contestant{t: t}
		c.session = must(wanderer.Play(t.Context(), road.Name, node.PlayOptions{Print: c.note}))
		c.hears("A merchant has come from orchard.")
		c.do("use Buy one")
		c.hears("Bought one apple. Coins left: 10.")
		c.do("use quince")
		c.do("use Buy one")
		c.hears("Bought one quince. Coins left: 1.")
		c.do("use Buy one")
		c.hears("There is no quince left.")
		c.do("use pear")
		c.do("use Buy one")
		c.hears("That costs 3 coins.")

		stock := string(must(grower.Ask(t.Context(), orchard.Name+"/server/shop.npl", []byte(`{"request": "list"}`))))
		if !strings.Contains(stock, `"name":"apple","price":2,"stock":11`) || !strings.Contains(stock, `"name":"quince","price":9,"stock":0`) {
			t.Errorf("the orchard has %s", stock)
		}
	})
}
