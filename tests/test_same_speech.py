"""Pairs of a reference and an output, with exactly the errors that the defaults count."""

import re

import pytest

from asrscore import diff

# "=" is no error, and "≠2" two.
PAIRS = {
    "en": """
        twenty five boxes = 25 boxes
        two thousand, five hundred = 2,500
        one hundred and five = 105
        a hundred people = 100 people
        1,000,000 = a million
        twenty five hundred = 2,500
        room four oh two = room 402
        nineteen oh five = 1905
        Q3 2020 = Q three twenty twenty
        in 2019 2020 = in 2019, 2020
        six, seven times = 6, 7 times
        fifteen, twenty minutes = fifteen twenty minutes
        fifteen, twenty minutes = 15-20 minutes
        the twenty first century = the 21st century
        a thirty second ad = a 30-second ad
        June 30, 2020 = june thirtieth twenty twenty
        May 12, 1856 = may twelve eighteen fifty six
        the 1990's = the nineteen nineties
        World War II = world war two
        2.0 = two point oh
        it is .5% = it is point five percent
        0.05 = zero point oh five
        4.40% = 4.4%
        2½ = two and a half
        2.5 = two and a half
        three quarters of a cup = 3/4 of a cup
        two thirds = 2/3
        open twenty four seven = open 24/7
        five to ten days = 5-10 days
        five to ten percent = 5-10%
        five to ten dollars = $5-10
        minus three degrees = -3°
        negative five = -5
        20°C = twenty degrees celsius
        7:45 = seven forty five
        7:45 = 7.45
        at 9:05 pm = at nine oh five p.m.
        6:00 = six o'clock
        half past six = 6:30
        (212) 555-1234 = two one two five five five one two three four
        1-800-555-0199 = one eight hundred five five five oh one nine nine
        five five five, zero one four two = 5550142
        agent 007 = agent double oh seven
        $5m = five million dollars
        $2.5 million = two point five million dollars
        $2,500,000 = 2.5 million dollars
        in 2020 $5 went = in twenty twenty five dollars went
        $1.50 = a dollar fifty cents
        $0.50 = fifty cents
        $49.99 = forty nine ninety nine
        a dollar = $1
        5 € = five euros
        US$ 5 = US $5
        ₹200 = two hundred rupees
        500 mg = five hundred milligrams
        5 µg = 5 mcg
        10 km = ten kilometres
        a 35mm lens = a thirty five millimeter lens
        60 mph = sixty miles per hour
        70 km/h = seventy kilometers an hour
        2 mg/kg = two milligrams per kilogram
        5 lbs = five pounds
        Mr. Lee = mister lee
        Prof. Lee = prof lee
        Gen. Grant = general grant
        Gen. Grant = gen grant
        ann.lee@bbc.co.uk = ann dot lee at bbc dot co dot uk
        $5 dollars = five dollars
        it is $25.99 ≠1 it is twenty five dollars and nineteen cents
        it is $25.99 ≠1 it is twenty six dollars and ninety nine cents
        it is $25.99 ≠1 it is twenty five dollars and five cents
        it is twenty five dollars and ninety nine cents ≠1 it is $25.19
        it is twenty five dollars and five cents ≠1 it is $26.05
        call 415 555 2671 ≠1 call 415-555-2672
        call 415 555 2671 ≠1 call four one five five five five two six seven two
        call 415-555-2671 ≠1 call 415 556 2671
        call 4155552671 ≠1 call 415 555 2672
        call four one five, five five five, two six seven one ≠1 call 415-555-2672
        call four one five, five five five, two six seven one ≠1 call four one five five five five two six seven two
        take 5 ≠4 take 12 34 56 78
        take 1, 2 tablets ≠2 take twelve tablets
        they won 2-1 ≠3 they won twenty-one
        give 2 50 mg ≠2 give two hundred and fifty mg
        Symphony No. 5 = symphony number five
        No. 5 days ago = no five days ago
        No. Not at all ≠1 number not at all
        Main St. = main street
        St. Paul = saint paul
        R&D = r and d
        ok = okay
        the f b i = the FBI
        in the US a year ago = in the u s a year ago
        ten o'clock = ten o clock
        free cashflow = free cash flow
        hello there = (door closes) hello there
        hello there = hello *phone vibrates* there
        do not ever sign = do not (ever) sign
        120/80 = one twenty over eighty
        10% to 15% = ten to fifteen percent
        5 mcg/kg/min = five micrograms per kilogram per minute
        half a million dollars = $500,000
        Jan. 5 = january fifth
        quarter past six = 6:15
        USD 5 = five dollars
        twenty, five = twenty five
        give 20, 5 mg ≠2 give twenty-five mg
        they won 20-1 ≠3 they won twenty-one
        twenty degrees = 20°C
        give IV fluids ≠1 give four fluids
        a febrile child ≠2 afebrile child
        eGFR ≥60 ≠1 eGFR ≤60
        Take one, two tablets ≠2 Take 12 tablets
        Take one two tablets ≠2 Take 12 tablets
        Take one. Two if it hurts. ≠2 Take 12 if it hurts.
        fifteen, twenty minutes ≠2 1520 minutes
        twenty, five ≠2 25
        give 1 5 mg ≠2 give 15 mg
        give 2 50 mg tablets ≠2 give 250 mg tablets
        five to ten days ≠3 510 days
        5-10 days ≠3 510 days
        3/4 cups ≠3 3-4 cups
        12.50 mg ≠1 1250 mg
        1.5 mg ≠1 15 mg
        2,5 ≠2 25
        0800 ≠1 800
        3¼ ≠2 31/4
        -5 ≠1 5
        20°C ≠1 20°F
        fifteen milligrams ≠1 50 mg
        5 mg ≠1 5 mcg
        5 mm ≠1 5
        $5 ≠1 5%
        $0.5 ≠2 five cents
        one dollar ≠1 one percent
        take 3 ≠1 take third
        take two ≠1 take to
        oh no ≠1 zero no
        in ten ≠1 inch ten
        a sales rep ≠1 a sales representative
        an ice cream ≠2 a nice cream
        my sister's ≠1 my sisters
        do not (ever) sign ≠1 do not sign
        hello there ≠2 door closes hello there
    """,
    "de": """
        siebenundzwanzig Minuten = 27 Minuten
        hundertfünfzig = 150
        4.800 Euro = 4800 €
        30 000 = dreißigtausend
        neunzehnhundertsechsundsechzig = 1966
        am 21. Juni = am einundzwanzigsten Juni
        in den 20er Jahren = in den Zwanzigerjahren
        2,5 Liter = zwei Komma fünf l
        1,50 € = ein Euro fünfzig
        7:30 Uhr = sieben Uhr dreißig
        nach 80 km = nach achtzig Kilometern
        3 Mio. = drei Millionen
        24½ = vierundzwanzigeinhalb
        2/3 = zwei Drittel
        ein bis drei = 1-3
        minus fünf Grad = -5°
        Doktor Sommer = Dr. Sommer
        -5 Grad ≠1 5 Grad
        20 € ≠1 20 %
        z. B. heute = zum Beispiel heute
        um 7:30 Uhr ≠1 um sieben Uhr vierzig
        2,5 Liter ≠3 2-5 Liter
        1.500 ≠1 1,500
        einen Hund ≠1 einem Hund
        schön ≠1 schon
        Maße ≠1 Masse
    """,
    "fr": """
        quatre-vingt-douze places = 92 places
        nonante-deux = 92
        quatre cent = 400
        quinze pour cent = 15 %
        22 h 00 = vingt-deux heures
        le 10ème = le dixième
        le XXe siècle = le vingtième siècle
        ma sœur = ma soeur
        M. Dupont = monsieur Dupont
        une tour ≠1 un tour
        l'homme = l homme
        il l'a vu ≠1 il la vu
        où ≠1 ou
    """,
    "es": """
        treinta y cuatro ventanas = 34 ventanas
        doscientas = 200
        12 km = doce kilómetros
        el 1.º = el primero
        6,5 = seis coma cinco
        2,500 pesos = dos mil quinientos pesos
        1,500 dólares ≠1 1.5 dólares
        3,141 = tres coma uno cuatro uno
        son $500 pesos = son quinientos pesos
        en EE. UU. = en Estados Unidos
        6:30 = seis y media
        doscientos ≠1 doscientas
        50 % ≠1 50 €
    """,
    "pt": """
        70km/h = setenta quilômetros por hora
        R$ 5 = cinco reais
        29¾ = vinte e nove e três quartos
    """,
    "uk": "двадцять п'ять = 25",
    "it": "il 1° maggio = il primo maggio \n ventitré = 23 \n 5 % = cinque per cento",
    "nl": "eenentwintig = 21 \n € 5 = vijf euro",
    "pl": "z pięcioma kotami = z 5 kotami",
    "fi": "kahdellakymmenelläyhdellä = 21",
    "tr": "%30 = yüzde otuz \n İstanbul'da = istanbulda",
    "ru": """
        с пятью детьми = с 5 детьми
        1988 года = тысяча девятьсот восемьдесят восьмого года
        53-летний = пятидесятитрёхлетний
        40 000 = сорока тысяч
        5 км = пяти километрах
        ещё идёт = еще идет
        мой ≠1 мои
    """,
    "zh": """
        百分之三十 = 30%
        下午三点二十分 = 下午3:20
        一九八六年 = 1986年
        二零一七年 = 2017年
        两千 = 2000
        一万五 = 15000
        2万5000 = 25,000
        四分之三 = 3/4
        一到三 = 1-3
        80公里 = 八十km
        這間圖書館週末開門嗎 = 这间图书馆周末开门吗
        看著 = 看着
        百分之三十 ≠1 40%
        他 ≠1 她
    """,
    "ja": "二十五分 = 25分 \n 約20,000人 = 約2万人 \n 7:30 = 七時三十分 \n かぎ ≠1 かき \n 猫 ≠2 ねこ",
    "ko": """
        참석할 수 있어요 = 참석 할수 있어요
        2005년 = 이 천 오 년
        유월 십일 = 6월 10일
        다섯 경기 = 5경기
        100% = 백 퍼센트
        15미터이며 = 15m이며
    """,
    "th": """
        ผู้ชาย = ผู ้ ชาย
        สามสิบเปอร์เซ็นต์ = 30%
        120 = หนึ่ง ร้อย ยี่ สิ บ
        ข้าว ≠1 ข่าว
    """,
    "vi": """
        năm hai nghìn không trăm hai mươi tư = năm 2024
        hóa khỏe = hoá khoẻ
        2005 = hai nghìn lẻ năm
        30% = ba mươi phần trăm
        bán ≠1 bàn
    """,
    "id": "$100 = seratus dolar \n ketiga = ke-3 \n 10.000 = sepuluh ribu",
    "ar": """
        ثلاث سنوات = 3 سنوات
        ذَهَبَ الوَلَدُ إِلَى = ذهب الولد الى
        ٢٥ = خمسة وعشرين
        أن ≠1 إن
        كَتَبَ ≠1 كُتُب
        على ≠1 علي
    """,
    "fa": "این یک کیف = اين يك كيف \n کتاب\u200cها = کتاب ها",
    "hi": "ज़रूर यहाँ = जरूर यहां \n हिन्दी = हिंदी \n पच्चीस = २५ \n दाल ≠1 दिल",
}


def cases():
    for language, lines in PAIRS.items():
        for line in lines.strip().splitlines():
            ref, errors, hyp = re.split(r" (?:=|≠(\d)) ", line.strip())
            yield pytest.param(language, ref, hyp, int(errors or 0), id=f"{language} {line.strip()}")


@pytest.mark.parametrize(("language", "ref", "hyp", "errors"), list(cases()))
def test_a_pair(language, ref, hyp, errors):
    assert diff(ref, hyp, language=language).errors == errors
    if not errors and not re.search(r"[(*]", hyp):
        assert diff(hyp, ref, language=language).errors == 0
