package polite_test

// Nothing here is dialled or looked up. Package fetch tests which hosts are
// inward and how addresses are checked; these tests are of what a crawler sees.

import (
	"net/http"
	"testing"
	"time"

	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/polite"
)

func TestRedirectsInward(t *testing.T) {
	for _, target := range []string{"http://localhost/", "http://ＬocalHost/robots.txt", "http://10.0.0.1/", "http://[::1]/", "http://127.1/"} {
		inWeb(t, "", func(t *testing.T, w *web) {
			w.serve(home, redirect(target))
			w.serve("http://b.example/robots.txt", redirect(target))
			wantPrivate(t, w.get(home))
			want(t, w.get("http://b.example/"), polite.ErrUnreachable)
			for _, a := range w.log() {
				if host := a.req.URL.Host; host != "a.example" && host != "b.example" {
					t.Errorf("requested %s", a.req.URL)
				}
			}
		})
	}
}

func TestCallersOwnURLsAreNotGuarded(t *testing.T) {
	inWeb(t, "", func(t *testing.T, w *web) {
		w.serve("http://localhost/", redirect("http://localhost:8080/"))
		w.serve("http://localhost:8080/", redirect("http://10.0.0.1/"))
		want(t, w.get("http://localhost/"), nil)
		w.wantArrivals("http://10.0.0.1/", 0)
	})
}

// dialGuard refuses requests for host that a site chose, as the default Base does
// for a name with a private address.
func dialGuard(w *web, host string) http.RoundTripper {
	return transportFunc(func(req *http.Request) (*http.Response, error) {
		if guard, _ := (fetch.Client{}).Inspect(req); guard != fetch.Unguarded && req.URL.Host == host {
			time.Sleep(time.Second)
			return nil, fetch.ErrPrivateAddress
		}
		return w.answer(req)
	})
}

func TestRedirectToAPrivateName(t *testing.T) {
	inWeb(t, "", func(t *testing.T, w *web) {
		const wiki = "http://wiki.example/"
		w.Base = dialGuard(w, "wiki.example")
		w.serve(home, redirect(wiki))

		// Not even robots.txt is fetched for the redirect.
		wantPrivate(t, w.get(home))
		w.wantArrivals(wiki + "robots.txt")

		// A caller who names the host is not refused, even by way of a shared fetch.
		wait := together(1, func(int) { wantPrivate(t, w.get(home)) })
		want(t, w.get(wiki), nil)
		wait()

		// Its cached file does not open the way for the redirect.
		wantPrivate(t, w.get(home))
		w.wantArrivals(wiki, 2)
	})
}

func TestPublicOnly(t *testing.T) {
	inWeb(t, "", func(t *testing.T, w *web) {
		w.PublicOnly = true
		// The mock shows no connection, so the address behind a name cannot be told.
		for _, page := range []string{"http://10.0.0.1/", "http://localhost/robots.txt", "http://0x7f.1/", home} {
			_, err := w.Site(t.Context(), parse(page))
			for _, err := range []error{err, w.get(page), w.check(page), w.wait(page)} {
				wantPrivate(t, err)
			}
		}
		for _, a := range w.log() {
			if a.req.URL.String() != robotsTxt {
				t.Errorf("requested %s", a.req.URL)
			}
		}
		want(t, w.get("http://44.0.2.1/"), nil)
	})
}
