"""What is said about marks, in English and Traditional Chinese."""
# ruff: noqa: E501 (a phrase and its translation stay on one line)

from exactlloyd.marking.mistakes import MISTAKES
from exactlloyd.render.voice import Phrases

_DIAGNOSES: Phrases = {
    **{code: mistake.sentence for code, mistake in MISTAKES.items()},
    "too-few-digits": ("This is rounded too far: give the exact value, or at least {decimals} decimals and 2 significant digits.", "捨入太多：請寫出精確值，或保留至少 {decimals} 位小數及 2 位有效數字。"),
    "not-exact": ("This question asks for the exact value, such as a fraction.", "本題要求精確值，例如分數。"),
    "spreadsheet-date": ("A spreadsheet turned this into a date; the original download has what was typed.", "試算表把這格改成了日期；原始下載檔才有所輸入的內容。"),
    "spreadsheet-error": ("A spreadsheet ran this as a formula; the original download has what was typed.", "試算表把這格當作公式計算；原始下載檔才有所輸入的內容。"),
    "spreadsheet-number": ("A spreadsheet stored this as a number, and may have dropped zeros or a comma.", "試算表把這格存成數值，可能刪去了零或逗號。"),
    "shifted-row": ("The row has more cells than the header, so its answers may have moved.", "這一列的格數比標題列多，答案可能已經移位。"),
    "unclear-parts": ("It is not clear which blank each part of this cell belongs to.", "無法確定這格的各部分屬於哪個空格。"),
    "many-ties": ("The ties can go too many ways to rule this answer out, as the exercise states no tie rule.", "題目沒有指定平局規則，可能的處理方式太多，無法排除這個答案。"),
    "missing-id": ("The response has no usable id.", "這份回覆沒有可用的識別碼。"),
    "lone-cell": ("The row has only one cell, so it may be a footer and not a student.", "這一列只有一格，可能是頁尾而不是學生。"),
    "no-problem": ("The exercise has no problem for this id.", "練習檔沒有這個識別碼的題目。"),
    "unfinished": ("The attempt was not submitted.", "這次作答尚未提交。"),
    "several-attempts": ("There are several attempts, and it is not settled which one counts.", "有多次作答，尚未確定以哪一次為準。"),
}  # fmt: skip

_STATUSES: Phrases = {
    "exact": ("Right.", "正確。"),
    "rounded": ("Right, after rounding.", "正確（經捨入）。"),
    "follow-through": ("This follows correctly from your own earlier answer.", "這是按你之前的答案正確推算出來的。"),
    "imprecise": ("Not precise enough.", "不夠精確。"),
    "wrong": ("Not right.", "不正確。"),
    "blank": ("No answer.", "沒有作答。"),
    "ambiguous": ("It can be read in more than one way.", "這個答案有多於一種讀法。"),
    "unreadable": ("It could not be read automatically.", "這個答案無法自動讀取。"),
}  # fmt: skip

_FEEDBACK: Phrases = {
    "feedback": ("Feedback for {id}", "{id} 的回饋"),
    "total": ("Total: {marks} out of {most}.", "總分：{marks} / {most}。"),
    "total.open": ("So far: {marks} out of {most}. A person has still to look at your work.", "暫得 {marks} / {most} 分，仍待人手批改。"),
    "question": ("{name}: {marks} out of {most}", "{name}：{marks} / {most}"),
    "question.open": ("{name}: to be marked by a person", "{name}：待人手批改"),
    "typed": ("You wrote {typed}.", "你的答案：{typed}。"),
    "read": ("It was read as {reading}.", "系統讀作 {reading}。"),
    "right": ("The right answer is {value}.", "正確答案是 {value}。"),
    "right.usual": ("Under the usual tie rule the answer is {value}; other branches count too.", "按通常的平局規則，答案是 {value}；其他合法的處理方式同樣正確。"),
    "ruled": ("A person marked this.", "此題經人手批改。"),
    "first": ("Your first wrong step is {name}.", "你第一個出錯的步驟是 {name}。"),
    "ties": ("Your answers fit this tie rule: {rules}.|Your answers fit these tie rules: {rules}.", "你的答案符合以下平局規則：{rules}。"),
    "tie.keep": ("keep the old label", "保留舊標籤"),
    "tie.lowest": ("take the lowest label", "取最小編號"),
    "tie.highest": ("take the highest label", "取最大編號"),
    "tie.switch": ("switch to the next label", "轉到下一個編號"),
    "tie.mixed": ("any nearest centre, chosen case by case", "逐次任選一個最近中心"),
}  # fmt: skip

_REPORT: Phrases = {
    "report": ("Class report", "全班報告"),
    "size": ("{count} student, of whom {open} still to be settled.|{count} students, of whom {open} still to be settled.", "共 {count} 名學生，其中 {open} 名仍待處理。"),
    "average": ("The settled totals average {marks} out of {most}.", "已確定的總分平均為 {marks} / {most}。"),
    "h.person": ("For a person to look at", "需要人手處理"),
    "h.success": ("Success by question", "各題表現"),
    "h.mistakes": ("Common mistakes", "常見錯誤"),
    "h.answers": ("Equal answers", "相同的答案"),
    "h.students": ("Students", "學生"),
    "h.notes": ("Notes on the files", "有關檔案的提示"),
    "none": ("None.", "沒有。"),
    "more": ("and {count} more", "及另外 {count} 名"),
    "some.point": ("A point", "某個觀測值"),
    "c.question": ("Question", "題目"),
    "c.asks": ("Asks for", "所問"),
    "c.success": ("Share of marks", "得分率"),
    "c.right": ("Right", "正確"),
    "c.follow-through": ("Follow-through", "承接前誤"),
    "c.wrong": ("Wrong", "錯誤"),
    "c.blank": ("Blank", "空白"),
    "c.open": ("Waiting", "待處理"),
    "c.typed": ("Typed", "所輸入"),
    "c.reading": ("Read as", "讀作"),
    "c.why": ("Why", "原因"),
    "c.count": ("Count", "人數"),
    "c.students": ("Students", "學生"),
    "c.student": ("Student", "學生"),
    "c.mistake": ("Mistake", "錯誤"),
    "c.status": ("Status", "狀態"),
    "c.marks": ("Marks", "分數"),
    "c.first": ("First wrong step", "首個錯誤步驟"),
    "c.ties": ("Tie rule", "平局規則"),
    "so.far": ("{marks} so far", "暫得 {marks}"),
}  # fmt: skip

PHRASES: Phrases = {**_DIAGNOSES, **_STATUSES, **_FEEDBACK, **_REPORT}
