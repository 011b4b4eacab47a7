// Asks the chat API at the address in its argument twice, for a whole reply and for a stream.
// It follows HTTPS_PROXY and HTTP_PROXY only by using Go's default client.
package main

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"strings"
	"time"
)

func ask(client *http.Client, base string, stream bool) error {
	body := fmt.Sprintf(`{"model":"gpt-4o","stream":%t,"messages":[{"role":"user","content":"嗨"}]}`, stream)
	reply, err := client.Post(base+"/chat/completions", "application/json", strings.NewReader(body))
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	fmt.Println(reply.Status)
	_, err = io.Copy(os.Stdout, reply.Body)
	return err
}

func main() {
	// A second address is asked first, and is given little time.
	if len(os.Args) > 2 {
		err := ask(&http.Client{Timeout: 2 * time.Second}, os.Args[2], false)
		fmt.Println("timed out:", os.IsTimeout(err))
	}
	for _, stream := range []bool{false, true} {
		if err := ask(http.DefaultClient, os.Args[1], stream); err != nil {
			log.Fatal(err)
		}
	}
}
