"""Everyday messages on no particular subject, model-written.

Their mean vector is what an encoder gives to any text of the language. Taking it away leaves the subject, so that
unrelated texts score about 0 with any model, and a question lies close to its translation.
"""

ENGLISH = """\
how does this work?
where can i find the form
can you check the weather for tomorrow
why is the screen so slow
is it safe to eat after two days?
what time does the train leave
my order looks wrong
i need help with the settings
who won the match last night
how much does a ticket cost
it stopped working this morning
do you have a bigger size?
what is the difference between the two plans
i forgot to bring my keys
which book should i read first
my son has a headache
please send me the address
can i bring a dog
the payment page shows an error
how long should rice be cooked
good morning everyone
thanks, that did it
haha that is funny
see you later then
i think so too
turn the music down a little
the meeting was moved to friday
are there any rules for new members?
what should i do about my homework
the new version came out yesterday
i would like to rent a flat
does anyone know a good film""".splitlines()

CHINESE = """\
这个怎么用?
表格在哪里找
帮我查一下明天的天气
为什么屏幕这么卡
放了两天还能吃吗?
火车几点开
我的订单好像不对
设置方面需要帮忙
昨晚比赛谁赢了
一张票多少钱
今天早上就不能用了
请问有大一号的吗?
这两个套餐有什么区别
我忘带钥匙了
应该先看哪本书
孩子头疼
请把地址发给我
可以带狗吗
付款页面报错了
米饭要煮多久
大家早上好
谢谢,已经好了
哈哈太好笑了
那回头见
我也这么觉得
把音乐调小一点
会议改到周五了
新成员有什么规定吗?
我的作业该怎么办
新版本昨天出了
我想租个房子
有人知道什么好看的电影吗""".splitlines()
