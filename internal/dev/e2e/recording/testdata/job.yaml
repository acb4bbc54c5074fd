# Not recorded, after step 15: input to a field in a closed shadow root.
# Set PASSWORD in the file given to --secrets.
version: 1
name: job
baseUrl: "{{url}}"
secrets: [PASSWORD]
steps:
  - navigate: {url: /login}
  - type: {target: "getByRole('textbox', { name: 'User' })", text: ann}
  - type: {target: "getByRole('textbox', { name: 'Password' })", text: PASSWORD, submit: true}
  - click: {target: "getByRole('row').filter({ hasText: 'Plums' }).getByRole('button', { name: 'Delete' })"}
  - click: {target: "locator('.card').filter({ hasText: 'Blue' }).getByText('pick', { exact: true })"}
  - click: {target: "getByRole('button', { name: 'Open' })", doubleClick: true}
  - click: {target: "getByRole('button', { name: 'Open' })", button: right}
  - set_checked: {target: "getByRole('checkbox', { name: 'Gift' })", checked: true}
  - select_option: {target: "getByRole('combobox', { name: 'Size' })", values: [Large]}
  - type: {target: "getByRole('textbox', { name: 'Note' })", text: "two\nlines"}
  - type: {target: "getByRole('textbox', { name: 'Search' })", text: plum}
  - press_key: {key: Escape}
  - type: {target: "getByRole('textbox', { name: 'Letter' })", text: Dear Ann}
  - click: {target: "getByRole('button', { name: 'Shadow' })"}
  - click: {target: "locator('#closed-host')", position: {x: 88, "y": 8}}
  - hover: {target: "locator('#menu')"}
  - click: {target: "getByRole('button', { name: 'Export' })"}
  - drag: {startTarget: "locator('#box')", endTarget: "locator('#shelf')"}
  - click: {target: "locator('body > p:nth-of-type(4) > iframe').contentFrame().getByRole('button', { name: 'Choose' })"}
  - click: {target: "getByRole('button', { name: 'Invoice' })"}
  - file_upload: {paths: [files/invoice.txt]}
  - click: {target: "getByRole('button', { name: 'Rename' })"}
  - handle_dialog: {accept: true, promptText: Bob}
  - click: {target: "getByRole('button', { name: 'Wipe' })"}
  - handle_dialog: {accept: false}
  - click: {target: "getByRole('button', { name: 'Pay' })"}
  - tabs: {action: select, index: 1}
  - click: {target: "getByRole('button', { name: 'Confirm' })"}
  - tabs: {action: select, index: 0}
  - click: {target: "getByRole('link', { name: 'Help' })"}
  - tabs: {action: select, index: 1}
  - click: {target: "getByRole('button', { name: 'Thanks' })"}
  - tabs: {action: close, index: 1}
  - tabs: {action: new, url: /tab}
  - click: {target: "getByRole('button', { name: 'Here' })"}
  - tabs: {action: select, index: 0}
  - click: {target: "getByRole('link', { name: 'Next' })"}
  - click: {target: "getByRole('button', { name: 'Push' })"}
  - click: {target: "getByRole('button', { name: 'Undo' })"}
  - click: {target: "getByRole('link', { name: 'Part' })"}
  - navigate: {url: /typed}
  - reload
  - navigate_back
  - verify_element_visible: {target: "getByRole('heading', { name: 'Done' })"}
  - verify_text_visible: {text: 3 items, target: "locator('#total')"}
  - verify_value: {target: "getByRole('textbox', { name: 'Code' })", value: A7}
