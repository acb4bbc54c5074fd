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
		<h1 style="position: fixed; left: 30vw; top: 40vh; width: 40vw; height: 20vh">Welcome</h1>`)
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

func testRecord(s *stage) {
	s.agent.Open(rows + `<title>Order</title><input aria-label=Name><select aria-label=Size onchange="document.title = value"><option>Small<option>Large</select>
		<h1 onclick="document.title = 'Clicked'">Thank you</h1><input aria-label=Coupon oninput="document.title = value">`)
	s.agent.Do("start_recording", nil)
	s.view("record", adaToken)
	s.shows("● Recording")
	s.pictured(1)
	s.takeOver()
	s.click(0)
	s.press("A", "d", "a")
	s.click(1)
	s.person.Click("#options >> text=Large")
	s.titled("Large")
	s.person.Click("#aim")
	s.look("recording")
	s.click(2)
	s.until("/Added a verification.*Thank you/.test(toast.textContent)")
	s.save("verified")
	s.titled("Large")
	s.click(3)
	s.person.Eval(`(data => (data.setData('text', 'SAVE10'), keys.dispatchEvent(new ClipboardEvent('paste', {clipboardData: data}))))(new DataTransfer())`)
	s.titled("SAVE10")
	s.handBack()
	s.agent.Do("stop_recording", nil).Has(`{ name: 'Name' }).fill('Ada')`, `selectOption('Large')`, "Thank you", `fill('SAVE10')`).Lacks("ArrowDown")
	s.until("recording.hidden")
}
