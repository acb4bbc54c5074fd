package live_test

func testHelp(s *stage) {
	s.agent.Open(rows + `<title>Bank</title><button onclick="document.title = textContent = 'Approved'">Approve</button>`)
	request := args{"message": "Approve the <b>payment</b> of €40 to Acme Ltd. The bank has sent a code to your phone.", "time": 0}
	s.agent.Do("ask_person", request)
	s.view("help", adaToken)
	s.until("request.innerText.includes('the <b>payment</b>')")
	s.until(`document.querySelector('nav [aria-current=true]').innerText.includes('Needs you') && document.title.startsWith('Needs you')`)
	s.pictured(1)
	s.look("help")

	// A view that is loaded again has not answered.
	s.takeOver()
	s.view("help", adaToken)
	s.shows("The agent asks for your help")
	s.pictured(1)
	s.takeOver()
	s.click(0)
	s.titled("Approved")
	s.person.Do("type", args{"target": "#note", "text": "It went through"})
	s.look("helping")
	s.person.Click("#done")
	s.shows("The agent is in control")
	s.agent.Do("ask_person", request).Has("It went through", `button "Approved"`)

	s.agent.Do("ask_person", args{"message": "Once more", "time": 0})
	s.until("request.textContent === 'Once more'")
	s.person.Expect("note.value", "")
	s.person.Click("#decline")
	s.until("request.hidden && !document.body.innerText.includes('Needs you')")
	s.agent.Try("ask_person", args{"message": "Once more"}).Has("could not do")
}

func testAnnotate(s *stage) {
	s.agent.Open(rows + `<title>Draft</title><button onclick="document.title = 'Clicked'">Save</button>
		<h1 style="position: fixed; left: 440px; top: 320px">Welcome</h1>`)
	s.agent.Do("annotate", args{"time": 0})
	s.view("annotate", adaToken)
	s.pictured(1)
	s.click(0)
	s.person.Do("type", args{"target": "#note", "text": "Make it green"})
	s.person.Click("#add")
	s.until(`/button "Save".*Make it green/.test(notes.innerText)`)

	// With the keyboard, and while in control. Done adds the last note.
	s.person.Click("#control")
	s.person.Click("#aim")
	s.press("ArrowRight", "Enter", "B", "i", "g")
	s.look("annotate")
	s.person.Click("#done")
	s.shows("The agent is in control")
	s.agent.Do("annotate", nil).Has(`button "Save"`, "Make it green", `heading "Welcome"`, "Big")
	s.agent.Expect("document.title", "Draft")
}
