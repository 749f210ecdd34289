package adventurer

import (
	"context"
	"slices"
	"strings"
)

// Tour crosses the village square to Bram's stall, has the village's host list the wares,
// which it gives, and walks back for the view. It changes nothing in a saved game.
func (b *Bot) Tour(ctx context.Context) (wares []string, err error) {
	err = b.play(ctx, func(v View) bool {
		offers := slices.DeleteFunc(slices.Clone(v.Buttons), func(text string) bool { return !strings.HasPrefix(text, "Buy ") })
		switch {
		case len(offers) > 0:
			wares = offers
			b.do(ctx, "use Goodbye")
		case wares != nil:
			return b.do(ctx, "go square")
		case v.button(browse) != "":
			b.do(ctx, "use %s", browse)
		case v.button("Goodbye") == "": // or else he is asking the host
			talkTo("Bram", "market")(b, ctx, v)
		}
		return false
	})
	return wares, err
}
