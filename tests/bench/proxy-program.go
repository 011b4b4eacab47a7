// A program with no hook. Each line of its input names a task, and it prints the result.
package main

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/url"
	"os"
	"sort"
	"strings"
	"time"
)

type text struct{ Content string }
type reply struct {
	Choices []struct{ Delta, Message text }
}

var (
	client  = &http.Client{Transport: &http.Transport{Proxy: proxy}}
	replies = sha256.New()
	asked   = 0
)

// Go's own reading of the variable would leave out loopback.
func proxy(*http.Request) (*url.URL, error) {
	if address := os.Getenv("HTTPS_PROXY"); address != "" {
		return url.Parse(address)
	}
	return nil, nil
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func since(start time.Time) float64 { return float64(time.Since(start)) / 1e6 }

// Gives the milliseconds until the first event, and until the end. Each event is parsed as it comes, as an SDK does.
func ask(model string) (first, whole float64) {
	asked++
	system := strings.Repeat("You answer questions about a garden, in plain words and in good order. ", 40)
	question := fmt.Sprintf("Question %d: %s", asked, strings.Repeat("what grows well in the shade of a wall? ", 40))
	body := fmt.Sprintf(`{"model":%q,"stream":%t,"messages":[{"role":"system","content":%q},{"role":"user","content":%q}]}`,
		model, model != "plain", system, question)
	start := time.Now()
	response, err := client.Post(os.Args[1]+"/v1/chat/completions", "application/json", strings.NewReader(body))
	check(err)
	defer response.Body.Close()
	lines := bufio.NewScanner(response.Body)
	for lines.Scan() {
		line := bytes.TrimPrefix(lines.Bytes(), []byte("data: "))
		if len(line) == 0 || string(line) == "[DONE]" {
			continue
		}
		var parsed reply
		check(json.Unmarshal(line, &parsed))
		fmt.Fprint(replies, parsed.Choices[0].Delta.Content, parsed.Choices[0].Message.Content)
		if first == 0 {
			first = since(start)
		}
	}
	check(lines.Err())
	return first, since(start)
}

func main() {
	for input := bufio.NewScanner(os.Stdin); input.Scan(); {
		var task string
		var calls int
		fmt.Sscan(input.Text(), &task, &calls)
		firsts, total := make([]float64, calls), 0.0
		for call := range firsts {
			if task == "connect" {
				client.CloseIdleConnections()
			}
			first, whole := ask(strings.Replace(task, "connect", "plain", 1))
			firsts[call], total = first, total+whole
		}
		sort.Float64s(firsts)
		switch task {
		case "digest":
			fmt.Printf("\"%x\"\n", replies.Sum(nil))
		case "instant", "thinking":
			fmt.Println(firsts[calls/2])
		default:
			fmt.Println(total)
		}
	}
}
