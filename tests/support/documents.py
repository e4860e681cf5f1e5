"""Household paper, model-written, with the facts that a person would read from it.

Tabs start columns, and `^` marks large letters. The firms and the people are made up.
"""

from typing import NamedTuple


class Paper(NamedTuple):
    doctype: str | None
    issuer: str | None
    date: str | None
    number: str | None
    text: str


PAPERS = {
    "energy statement": Paper(
        *("bill", "Northwind Energy", "2025-11-07", None),
        """Ms Jo Bloggs\t^Northwind Energy
14 Mill Lane\tnorthwindenergy.example
Leeds LS6 2AB\tTel 0113 496 0000
^Your statement
Account number\tA-55120934
Statement period\t1 Oct 2025 - 31 Oct 2025
Statement date\t7 November 2025
Opening balance\t£12.40
Electricity 212 kWh\t£58.30
Standing charge\t£16.12
Closing balance\t£86.82
Please pay by 21 November 2025""",
    ),
    "bank statement with only a period": Paper(
        *("bank statement", "Harbour Bank", "2025-11-30", None),
        """^Harbour Bank\tStatement
Mr Sam Doe\tSort code 12-10-15
3 Hill Road\tAccount number 12345678
York YO1 7HH\t1 November to 30 November 2025
Date\tDescription\tPaid out\tPaid in\tBalance
01 Nov 2025\tBalance brought forward\t\t\t820.00
03 Nov 2025\tNorthwind Energy Ltd\t86.82\t\t733.18
05 Nov 2025\tCity Water plc\t31.00\t\t702.18
28 Nov 2025\tAcme Widgets Ltd salary\t\t2,100.00\t2,802.18""",
    ),
    "US card statement": Paper(
        *("bank statement", "Prairie Credit Union", "2025-12-03", None),
        """^Prairie Credit Union
PO Box 100, Omaha, NE 68101
ALEX ROE\tPayment Due Date: 12/28/2025
22 Elm St\tNew Balance: $412.55
Lincoln, NE 68508\tMinimum Payment: $25.00
Account Summary
Credit Limit\t$5,000.00
Statement Closing Date\t12/03/2025
11/05/2025\tGROCER INC\t$54.10""",
    ),
    "payslip": Paper(
        *("payslip", "Acme Widgets Ltd", "2025-11-28", None),
        """^Acme Widgets Ltd\t^Payslip
Employee\tDate of birth\tDate joined\tPay date
Sam Doe\t04/02/1988\t01/03/2019\t28/11/2025
Tax code\t1257L
Basic pay\t2,700.00
National Insurance\t132.00
Net pay\t2,100.00""",
    ),
    "payslip for a month": Paper(
        *("payslip", "Blue Fern Software Pvt Ltd", "2025-10-01", None),
        """Blue Fern Software Pvt Ltd
Payslip for the month of October 2025
Employee name\tA. Rao
Date of joining\t12 Jun 2021
Gross pay\t90,000.00
Net pay\t78,400.00""",
    ),
    "invoice to a firm": Paper(
        *("invoice", "Jo Bloggs Design", "2025-03-04", "INV-0042"),
        """^INVOICE
Bill to\tFrom
Acme Widgets Ltd\tJo Bloggs Design
1 Works Road\t14 Mill Lane
Due date\tInvoice date\tInvoice number
03/04/2025\t04/03/2025\tINV-0042
Logo\t£400.00
VAT\t£80.00""",
    ),
    "web receipt": Paper(
        *("receipt", "Cloudnine, Inc", "2025-06-02", "2291-4410"),
        """^Receipt
Invoice number\t8F2A11C0-0007
Receipt number\t2291-4410
Date paid\tJune 2, 2025
Cloudnine, Inc.\tBill to
548 Market Street\tAlex Roe
San Francisco, CA 94104\talex@mail.example
Pro plan Jun 2 - Jul 2, 2025\t$20.00
Amount paid\t$20.00""",
    ),
    "till receipt": Paper(
        *("receipt", "GREENLEAF MARKET", "2025-05-06", None),
        """Welcome to
GREENLEAF MARKET
120 Oak Ave
Austin TX 78701
MILK 3.49
BREAD 2.99
SALES TAX 0.53
TOTAL 7.01
CASH 10.00
CHANGE 2.99
05/06/25 14:32
Return by 06/05/25""",
    ),
    "train ticket": Paper(
        *("ticket", "Coastline Trains", "2025-08-01", "KXQPLM"),
        """^Coastline Trains\t^E-ticket
Passenger\tSam Doe
Date of travel\t15 Aug 2025
Coach C\tSeat 41
Booking reference\tKXQPLM
Purchased on 1 Aug 2025\t£42.50""",
    ),
    "boarding pass": Paper(
        *("ticket", "Skylark Airways", "2025-09-12", None),
        """^BOARDING PASS\tSkylark Airways
Passenger\tFlight\tDate\tSeat
DOE/SAM\tSK 204\t12SEP25\t14A
Gate closes 09:40""",
    ),
    "hotel booking": Paper(
        *("booking", "Hotel Miramar", "2025-02-10", "4471.220.918"),
        """^Booking confirmation
Hotel Miramar
Confirmation number: 4471.220.918
Check-in\tCheck-out
14 July 2025\t18 July 2025
4 nights\t€ 520.00
Booked on 10 February 2025""",
    ),
    "letter": Paper(
        *("letter", "Riverside Borough Council", "2025-01-20", None),
        """Sam Doe\tRiverside Borough Council
3 Hill Road\tTown Hall
York YO1 7HH\tTel 01904 496000
\t20 January 2025
Dear Mr Doe,
Thank you for your letter of 6 January 2025 about the trees in Hill Road and their shade.
The work will start on 3 March 2025 and is expected to take a week, if the weather allows it.
Yours sincerely""",
    ),
    "insurance": Paper(
        *("insurance", "Oakshield Insurance", "2025-04-11", "HM-7731902"),
        """^Oakshield Insurance
Your policy schedule
Policyholder\tSam Doe
Policy number\tHM-7731902
Period of insurance\t1 May 2025 to 30 April 2026
Date of issue\t11 April 2025
Premium\t£214.00""",
    ),
    "lab report": Paper(
        *("medical", "Lakeside Clinic", "2025-03-18", None),
        """^Lakeside Clinic
Laboratory report
Patient: Alex Roe\tDOB: 07/14/1979
Report date: 03/18/2025
Test\tResult\tReference range
Glucose\t5.10\t3.90 - 5.60""",
    ),
    "Stromrechnung": Paper(
        *("bill", "Stadtwerke Musterstadt GmbH", "2025-02-03", "700123456"),
        """Stadtwerke Musterstadt GmbH · Postfach 12 · 12345 Musterstadt
Frau\tKundennummer\t4711
Erika Mustermann\tRechnungsnummer\t700123456
Hauptstraße 5\tDatum\t03.02.2025
^Ihre Jahresabrechnung für Strom
Sehr geehrte Frau Mustermann,
Abrechnungszeitraum 01.01.2024 bis 31.12.2024
Verbrauch 2.310 kWh\t812,40 €
Ihr neuer Abschlag ist fällig am 01.03.2025""",
    ),
    "Kontoauszug": Paper(
        *("bank statement", "Sparkasse Musterstadt", "2025-06-30", "6/2025"),
        """^Sparkasse Musterstadt
Herrn Max Mustermann
Kontoauszug Nr. 6/2025 vom 30.06.2025
Alter Kontostand vom 30.05.2025\t1.200,00
02.06.2025\tLastschrift Stadtwerke Musterstadt GmbH\t-68,00
Neuer Kontostand\t1.132,00""",
    ),
    "Brief": Paper(
        *("letter", "Hausverwaltung Sonnenhof", "2025-03-05", None),
        """Hausverwaltung Sonnenhof · Ringweg 2 · 12345 Musterstadt
Herrn
Max Mustermann
Hauptstraße 5
Ihr Schreiben vom 20.02.2025\tMusterstadt, den 5. März 2025
Sehr geehrter Herr Mustermann,
die Heizung wird am 17.03.2025 gewartet, und wir bitten Sie, an diesem Tag zu Hause zu sein.
Mit freundlichen Grüßen""",
    ),
    "bulletin de paie": Paper(
        *("payslip", "Atelier Dupont SARL", "2025-04-30", None),
        """Atelier Dupont SARL\t^BULLETIN DE PAIE
12 rue des Lilas\tPériode du 01/04/2025 au 30/04/2025
SIRET 123 456 789 00012\tDate d'entrée : 02/09/2019
Salaire de base\t2 400,00
Net imposable\t1 950,00""",
    ),
    "facture": Paper(
        *("invoice", "Plomberie Martin", "2025-07-01", "F2025-118"),
        """^Plomberie Martin\tMadame Claire Petit
Tél 01 99 00 12 34\t4 rue Haute
Facture n° F2025-118 du 1er juillet 2025
Date d'échéance : 31/07/2025
Total HT\t180,00 €""",
    ),
    "factura": Paper(
        *("invoice", "Muebles Ortega S.L.", "2025-02-03", "A-2025/77"),
        """Cliente\tMuebles Ortega S.L.
Talleres Ruiz S.A.\tCIF B00000000
^FACTURA
Nº de factura: A-2025/77\tVencimiento: 05/03/2025
Fecha: 03/02/2025
Base imponible\t300,00 €""",
    ),
    "fatura": Paper(
        *("bill", "Luz do Vale Ltda", "2025-09-08", None),
        """Luz do Vale Ltda
Conta de energia
Vencimento\tData de emissão\tPróxima leitura
20/09/2025\t08/09/2025\t07/10/2025
Consumo 180 kWh\tR$ 162,30""",
    ),
    "fattura": Paper(
        *("invoice", "Ottica Bianchi S.r.l.", "2025-10-02", "214"),
        """Spett.le
Rossi Trasporti S.p.A.
Via Roma 1
Ottica Bianchi S.r.l. - Via Verdi 3 - 20100 Milano
Fattura n. 214 del 02/10/2025
Scadenza 01/11/2025
Imponibile\t150,00""",
    ),
    "factuur": Paper(
        *("invoice", "Fietsenhuis B.V.", "2025-05-09", "20250311"),
        """^Factuur\tFietsenhuis B.V.
Vervaldatum: 23 mei 2025
Factuurdatum: 9 mei 2025
Factuurnummer: 20250311
Subtotaal\t€ 89,00""",
    ),
    "請求書": Paper(
        *("invoice", "株式会社さくら商会", "2025-03-05", "2025-031"),
        """請求書
山田工業株式会社 御中
お支払期限：2025年3月31日
発行日：令和7年3月5日
請求書番号：2025-031
株式会社さくら商会
ご請求金額 55,000円""",
    ),
    "发票": Paper(
        *("invoice", "杭州青山科技有限公司", "2025-06-18", "25330000000012345678"),
        """电子发票（普通发票）
发票号码：25330000000012345678
开票日期：2025年06月18日
购买方\t销售方
名称：上海白云贸易有限公司\t名称：杭州青山科技有限公司
价税合计 ¥300.00""",
    ),
    "영수증": Paper(
        *("receipt", "주식회사 한빛", "2025-04-02", None),
        """영수증
주식회사 한빛
발행일: 2025. 4. 2.
합계 12,000원""",
    ),
    "water statement": Paper(
        *("bill", "City Water", "2025-11-03", None),
        "City Water\nStatement\nStatement date: 3 November 2025\nWater 12 m3\nAmount due 31.00",
    ),
    "short statement": Paper(
        *("bank statement", "Northfield plc", "2025-11-30", None),
        "Northfield plc\nAccount statement\nStatement date: 30 Nov 2025\nClosing balance 90.00",
    ),
    "invoice without a heading": Paper(
        *("invoice", "Example Power", "2025-12-18", None),
        "Example Power\nInvoice date: 18 December 2025\nDue date: 17 January 2026",
    ),
    "mailed receipt": Paper(
        *("receipt", "Cloudnine", "2025-06-02", None),
        "Your receipt from Cloudnine\nAmount paid\tDate paid\n$20.00\tJun 2, 2025",
    ),
    "tenancy": Paper(
        *("contract", "Oak Lettings Ltd", "2025-03-01", None),
        """^TENANCY AGREEMENT
This agreement is made on 1 March 2025 between Oak Lettings Ltd and Sam Doe, the tenant.
The term starts on 15 March 2025 and ends on 14 March 2026.""",
    ),
    "career": Paper(
        *("cv", None, None, None),
        "^Sam Doe\nExperience\nAcme Ltd\tMarch 2021 - present\nEducation\nSkills",
    ),
    "research": Paper(
        *("paper", None, None, None),
        "^Sorting Files\nA. Roe, Leeds University\nAbstract\nWe show that invoices can be sorted.",
    ),
    "note on invoices": Paper(
        *(None, None, None, None),
        """How to write an invoice that gets paid
The law of 12 March 2014 says that every invoice to a firm such as Acme Ltd needs a number.
Send it soon after the work, and change the wording if the customer is a bank.""",
    ),
    "shopping list": Paper(None, None, None, None, "Shopping\nmilk 1.20\nbread 2.10\npay gas bill"),
}
