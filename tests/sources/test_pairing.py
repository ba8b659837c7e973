import pytest

STEPS = "Open Settings, choose Account, and follow the steps."

# The old question and answer, and the new ones.
SAME = [
    ("3. What does it weigh?", "A kilo.", "12) What does it weigh", "Two pounds."),
    ("三、怎么开发票？", "不支持", "1.2 怎么开发票", "在订单页申请"),
    ("How much does it cost?", "Five dollars a month.", "What is the price?", "Five dollars a month."),
    ("How do I delete my account?", STEPS, "Closing your account for good", STEPS),
    ("How do I delete my account?", STEPS, "How can I delete an account for good?", "Write to us."),
    ("How do I change my email?", STEPS, "My email is wrong, what now?", f"{STEPS} It takes a minute."),
    (
        "怎么修改邮箱？",
        "打开设置，选择账号，按提示操作。",
        "邮箱填错了怎么办",
        "打开设置，选择账号，然后按提示操作即可。",
    ),
]
OTHER = [
    ("Can I get an invoice?", "Contact support.", "How do I delete my account?", "Contact support."),
    ("How do I enable backups?", STEPS, "How do I disable backups?", STEPS),
    ("Is there an iOS app?", STEPS, "Is there a Linux app?", STEPS),
    ("What does error 403 mean?", STEPS, "What does error 404 mean?", STEPS),
    ("Can I pay by card?", "Yes, at checkout.", "Can I pay by cheque?", "Yes, at checkout."),
    (
        "How do I export invoices?",
        "Open Invoices and press Export.",
        "How do I export contacts?",
        "Open Contacts and press Export.",
    ),
    ("How do I install it?", "Run the installer.", "How do I install plugins?", "Copy plugins into the data folder."),
    ("怎么修改密码？", "打开设置，点击密码，按提示操作。", "怎么修改邮箱？", "打开设置，点击邮箱，按提示操作。"),
]


def keeps_its_id(kb, sheet, old_question, old_answer, question, answer):
    sheet.rows[old_question] = old_answer
    sheet.add()
    old = kb.edit(kb.entries()[-1].id, add_phrasings=["a taught phrasing"])
    del sheet.rows[old_question]
    sheet.rows = {question: answer} | sheet.rows
    sheet.sync()
    assert sheet.stored() == sheet.rows
    new = kb.entries()[-1]
    assert (new.question, bool(new.phrasings)) == (question, new.id == old.id)
    return new.id == old.id


@pytest.mark.parametrize("case", SAME + OTHER, ids=lambda case: case[2])
def test_an_id_follows_a_question_and_never_passes_to_another(kb, new_sheet, case):
    assert keeps_its_id(kb, new_sheet(), *case) == (case in SAME)


def test_the_model_agrees_and_sees_through_a_stock_answer(hybrid_kb, new_sheet):
    stock = "Please write to our support team."
    for case in [*SAME, *OTHER, ("Can I get an invoice?", stock, "How do I delete my account?", stock)]:
        sheet = new_sheet(into=hybrid_kb)
        assert keeps_its_id(hybrid_kb, sheet, *case) == (case in SAME), case
        sheet.mirror.drop(sheet.source.id, remove_entries=True)


def test_two_questions_that_swap_their_answers_keep_their_ids(kb, sheet):
    sheet.rows = dict(zip(sheet.rows, reversed(sheet.rows.values()), strict=True))
    sheet.sync()
    assert [(entry.question, entry.answer) for entry in kb.entries()] == list(sheet.rows.items())
