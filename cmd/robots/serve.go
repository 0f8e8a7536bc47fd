package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"time"

	"github.com/robots/robots/cmd/robots/internal/web"
)

// usualAddress has a fixed port because a browser keeps drafts for each port apart.
const usualAddress = "127.0.0.1:9309"

var serveCommand = command{
	name:    "serve",
	usage:   "[flags] [FILE|URL|-]",
	summary: "edit and test a robots.txt in your browser",
	help: `Serve prints an address on this machine. The page there has an editor with
lint's findings and fixes, a grid of crawlers against your URLs, and what your
draft changes. With no argument it opens on an example. Stop it with Ctrl-C.

The draft stays in the browser until you copy or download it. Serve never writes
to the file, and fetches nothing but the URL that you give it here.

  robots serve
  robots serve public/robots.txt
  robots serve https://example.com`,
	setup: func(flags *flag.FlagSet) action {
		address := flags.String("addr", "", "listen at this loopback `host:port` (default "+usualAddress+", or a free port if that is taken)")
		return func(ctx context.Context, con *console, args []string) error {
			listener, err := listen(*address)
			if err != nil {
				return err
			}
			defer listener.Close()
			source, err := pageSource(ctx, con, args)
			if err != nil {
				return err
			}
			handler, err := web.NewHandler(source)
			if err != nil {
				return fmt.Errorf("%s: %w", source.Name, err)
			}
			return serve(ctx, con, listener, handler)
		}
	},
}

// listen takes no address but loopback, since the page has no login.
func listen(address string) (net.Listener, error) {
	if address == "" {
		if listener, err := net.Listen("tcp", usualAddress); err == nil {
			return listener, nil
		}
		address = ":0"
	}
	host, port, err := net.SplitHostPort(address)
	if host = cmp.Or(host, "127.0.0.1"); err != nil {
		return nil, usageError("-addr takes a host and a port, as in -addr " + usualAddress + " or -addr :8080")
	} else if !web.IsLoopback(host) {
		return nil, usageError("-addr must be a loopback address, such as " + usualAddress + "; from another machine, use a tunnel such as ssh -L")
	}
	return net.Listen("tcp", net.JoinHostPort(host, port))
}

func pageSource(ctx context.Context, con *console, args []string) (web.Source, error) {
	switch {
	case len(args) == 0:
		return web.Example, nil
	case len(args) > 1:
		return web.Source{}, usageError("name one file or URL, or none")
	case isPageURL(args[0]):
		return web.Source{}, usageError("give the site's URL with no path, and then add the page to your URLs in the browser")
	}
	// All of the file is read, or a download would lose its end.
	con.client.MaxFileSize = web.MaxFileSize
	src, err := readOpenSource(ctx, con, args[0], false)
	if err != nil {
		return web.Source{}, err
	}
	place := src.name
	if !strings.Contains(place, "://") {
		place, err = filepath.Abs(place)
	}
	return web.Source{Name: src.name, Place: place, Body: src.body, Response: src.response}, err
}

// serve returns when it is interrupted.
func serve(ctx context.Context, con *console, listener net.Listener, handler http.Handler) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	if _, err := fmt.Fprintf(con.stdout, "http://%s/\n", listener.Addr()); err != nil {
		return err
	}
	con.warn("open that address in your browser; Ctrl-C stops it")
	server := &http.Server{Handler: handler, ReadTimeout: time.Minute, WriteTimeout: 2 * time.Minute, MaxHeaderBytes: 256 << 10}
	context.AfterFunc(ctx, func() { server.Close() })
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
