"""Titles that any page may have, whatever its subject. Each pattern is for a whole name, as `name_of` gives it."""

import re

_EDGES = re.compile(r"^[\W_]+|[\W_]+$")

# A part of an answer has a name that says nothing of the subject: "Root cause", "How to fix it", 可能的原因.
_PART_WORD = (
    r"(?:note|tip|hint|warning|caution|danger|example|solution|answer|cause|reason|workaround|resolution|symptom"
    r"|explanation|detail|step|happen)s?|important|info|fix(?:es)?|solve|resolve|happen(?:ed|ing)|to do|problem|issue"
    r"|description|background|diagnosis|error message"
)
_FILLER = (
    r"what(?:['’]s)?|why|how|to|do|does|can|i|is|it|this|the|and|an?|possible|likely|root|short|long|quick"
    r"|temporary|permanent|recommended|suggested|alternative"
)
_HAN_PART_WORD = (
    r"注意|提示|警告|说明|备注|示例|原因|现象|症状|描述|分析|背景|解决|处理|修复|方法|方案|办法|步骤|思路|[报错]{2}信息"
)
_HAN_FILLER = r"可能|问题|错误|故障|具体|通用|临时|推荐|操作|排查|事项|如何|怎么|[的与及和]"
PART = re.compile(
    r"(?:(?:step|option|method|solution|example|case) ?(?:\d|[a-d]\b)|(?:步骤|方法|方案|方式|情况) ?[\d一二三四五六]"
    r"|第.步).*|a\d{0,3}"
    rf"|(?=.{{0,40}}$)(?:(?:{_FILLER}) )*(?:{_PART_WORD})(?: (?:{_PART_WORD}|{_FILLER}))*"
    rf"|(?=.{{0,12}}$)(?:{_HAN_FILLER})*(?:{_HAN_PART_WORD})(?:{_HAN_PART_WORD}|{_HAN_FILLER})*"
)
# One answer for each of these is still one entry.
PLATFORM = re.compile(
    r"(?=.{0,40}$)(?:on |for |在 ?)?"
    r"(?:(?:windows|win|wsl|mac ?os|mac|os x|linux|unix|ubuntu|debian|centos|fedora|arch|android|ios|docker"
    r"|mobile|desktop|安卓|苹果|手机|电脑|网页)"
    r"(?:[\W\d]|and|or|users?|[和或下上端]|系统|用户|平台)*+)+"
)
# "Audio issues" and 安装相关 head several questions, however much they sound like a complaint.
GROUP = re.compile(
    r".*(?:\b(?:issues|problems|errors|questions|troubleshooting)|[问問][题題]|相[关關]|[类類篇]|常见[报错误]{2})"
)
TROUBLESHOOTING = re.compile(
    r"troubleshooting|(?:known|common) (?:issues|problems|errors)|疑难解答|(?:故障|问题)排[除查]|已知问题"
)
JUST_FAQ = re.compile(r"(?:faqs?|frequently|asked|common|questions|and|answers|q|a|常[见見]|[问問][题題答]|解答|\W)+")
MENTIONS_FAQ = re.compile(
    r"questions(?: (?:and|&) answers)?|.*(?:\bfaqs?\b|frequently|common questions|q ?& ?a|常[见見][问問]|[问問]答).*"
)
CONTENTS = re.compile(
    r"(?:table of )?contents?|toc|index|on this page|in this article|(?:文章|本页|问题)?目[录錄]|索引"
)
ABOUT_THE_PAGE = re.compile(
    r"intro(?:duction)?|preface|overview|licen[sc]e|copyright|contribut(?:ing|ors)|credits|acknowledge?ments|thanks"
    r"|sponsors|star history|changelog|see also|references|footnotes|related (?:articles|links|pages)"
    r"|前言|写在[前最].|简介|概述|[致鸣]谢|许可证|更新日志|参考(?:资料|链接)?|相关(?:文章|链接)"
)


def name_of(title: str) -> str:
    """In lower case, and without the emoji and punctuation around it."""
    return _EDGES.sub("", title[:200]).casefold()
