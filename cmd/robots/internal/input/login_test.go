package input

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/robots/robots/internal/fetch"
)

func TestLoginSendsCookiesInOneLine(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		w.Header().Set("First-Cookie-Line", req.Header.Get("Cookie"))
	}))
	defer server.Close()
	login, err := NewLogin([]string{"Cookie: a=1", "cookie: b=2"}, []string{server.URL})
	if err != nil {
		t.Fatal(err)
	}
	resp, err := (&http.Client{Transport: fetch.Client{Base: login}}).Get(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	if got, want := resp.Header.Get("First-Cookie-Line"), "a=1; b=2"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
